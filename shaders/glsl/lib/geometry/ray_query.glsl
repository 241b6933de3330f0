// Finds where a ray meets the scene by asking the driver, which may have hardware for it.
#ifndef GEOMETRY_RAY_QUERY_GLSL
#define GEOMETRY_RAY_QUERY_GLSL

#extension GL_EXT_ray_query : require

#include "lib/geometry/visibility.glsl"

uniform accelerationStructureEXT top_level;
// For each instance of the top level: its first item, its first part, and how many items are full pairs.
uniform usamplerBuffer placed_groups;

// A ray that goes on from a hit starts this much farther, since hardware may round the distance to
// that hit differently the second time.
const float PAST_A_HIT = 1.0 + 5e-7;

RayHit hit_in_group(int instance, int triangle, vec2 weights, float t) {
    uvec4 group = texelFetch(placed_groups, instance);
    // After the full pairs, each triangle is the first of its item.
    int among_pairs = max(triangle, 2 * (triangle - int(group.z)));
    return RayHit(2u * group.x + uint(among_pairs), group.y, weights, t);
}

// A macro, since whether the hit is the committed one must be a literal.
#define HIT_OF(query, committed) hit_in_group( \
    rayQueryGetIntersectionInstanceIdEXT(query, committed), rayQueryGetIntersectionPrimitiveIndexEXT(query, committed), \
    rayQueryGetIntersectionBarycentricsEXT(query, committed), rayQueryGetIntersectionTEXT(query, committed))

// `direction` and `eye` are in the group's space.
bool is_stopped_by(RayHit candidate, vec3 direction, vec4 eye, inout Visibility visibility) {
    StoredTriangle stored = stored_triangle(fetch_BvhItem(bvh, candidate.triangle >> 1), candidate);
    uint part = hit_part(candidate);
    uint flags = placed_part(part).flags;
    vec2 heights = heights_over(cross(stored.edge1, stored.edge2), stored.corner, flags, direction, eye);
    return stops_ray(candidate, part, flags, heights, visibility);
}

// The hardware hands over only the hits for which this ray has a rule.
uint opacity_flags(uint coverages, Visibility visibility) {
    if (has_rules_for_all(visibility)) return gl_RayFlagsNoOpaqueEXT;
    bool as_placed = visibility.kind == SHADOW_RAY || (coverages & COVERAGE_SHEER) != 0u;
    return as_placed ? gl_RayFlagsNoneEXT : gl_RayFlagsOpaqueEXT;
}

// What a query does with any other ray is undefined.
bool can_be_queried(Ray ray) {
    bool has_length = ray.t_min >= 0.0 && ray.t_min <= ray.t_max && ray.direction != vec3(0.0);
    return has_length && is_finite(ray.origin) && is_finite(ray.direction) && is_finite(vec3(ray.t_min, ray.t_max, 0.0));
}

// The nearest hit that `visibility` accepts; with `any_hit`, the first found.
//
// Hardware forgets all that lies behind a hit, decals included. So the nearest hit is first sought
// among the other surfaces, and then among the sheer ones up to a little behind that.
RayHit query(Ray ray, const bool any_hit, inout Visibility visibility) {
    RayHit nearest = RayHit(NONE, 0u, vec2(0.0), ray.t_max);
    const bool sheer_apart = !any_hit && (HAS_ALPHA != 0 || HAS_MESH_VOLUMES != 0);
    uint coverages = COVERAGE_OPAQUE | COVERAGE_GLASS | (any_hit ? COVERAGE_SHEER : 0u);
    ray.t_min *= PAST_A_HIT;
    bool goes_on = can_be_queried(ray);
    if (goes_on) do {
        uint flags = opacity_flags(coverages, visibility) | (any_hit ? gl_RayFlagsTerminateOnFirstHitEXT : 0u);
        float reach = clamp(nearest.t * (1.0 + DECAL_LEAD), ray.t_min, ray.t_max);
        rayQueryEXT search;
        rayQueryInitializeEXT(search, top_level, flags, coverages, ray.origin, ray.t_min, ray.direction, reach);
        while (rayQueryProceedEXT(search)) {
            vec3 direction = rayQueryGetIntersectionObjectRayDirectionEXT(search, false);
            vec4 eye = vec4(rayQueryGetIntersectionWorldToObjectEXT(search, false) * visibility.eye, visibility.eye.w);
            if (is_stopped_by(HIT_OF(search, false), direction, eye, visibility)) rayQueryConfirmIntersectionEXT(search);
        }
        if (rayQueryGetIntersectionTypeEXT(search, true) != gl_RayQueryCommittedIntersectionNoneEXT) {
            nearest = HIT_OF(search, true);
        }
        goes_on = sheer_apart && coverages != COVERAGE_SHEER;
        coverages = COVERAGE_SHEER;
    } while (goes_on);
    return nearest;
}

#endif
