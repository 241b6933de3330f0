// From a hit to a point on a surface, and from there to the origins of new rays.
#ifndef HIT_GLSL
#define HIT_GLSL

#include <shared/MaterialRecord.glsl>
#include "lib/geometry/attributes.glsl"

// Bounds the relative error of the handful of operations that place a point and later test a ray
// from it against the same plane: about 2^-24 each.
const float ROUNDING = 4e-7;
// The plane of a sliver is barely defined; past this share of its length, leaks would be worse than acne.
const float LARGEST_SLIVER_MARGIN = 1e-3;
// Rays from a decal must also clear its wall, which is larger and so less precise.
const float DECAL_MARGINS = 8.0;
// Shadow rays that leave a facet more steeply than this cosine cannot meet its neighbours.
const float TERMINATOR_COSINE = 0.1;

struct HitPoint {
    SurfacePoint point;
    uint flags;    // Of the placed part
    float margin;  // The true surface is nearer than this to point.position
    vec3 edge1;    // From the triangle's first corner to its second, in world space
    vec3 edge2;
};

uint hit_part(RayHit hit) { return hit.first_part + bvh_detail(hit.triangle >> 1).z; }

// A triangle as the BVH holds it, in the tree's space.
struct StoredTriangle {
    vec3 corner;
    vec3 edge1;
    vec3 edge2;
};

StoredTriangle stored_triangle(BvhItem pair, RayHit hit) {
    bool second = (hit.triangle & 1u) != 0u;
    uvec3 fourth = uvec3(pair.words[0].w, pair.words[1].w, pair.words[2].w);
    vec3 corner = uintBitsToFloat(pair.words[0].xyz);
    vec3 edge1 = uintBitsToFloat(second ? pair.words[2].xyz : pair.words[1].xyz) - corner;
    vec3 edge2 = uintBitsToFloat(second ? fourth : pair.words[2].xyz) - corner;
    return StoredTriangle(corner, edge1, edge2);
}

// How far the plane that the triangle test sees may lie from a point computed on the triangle.
float plane_margin(vec3 corner, vec3 edge1, vec3 edge2) {
    vec3 reach = abs(edge1) + abs(edge2);
    float length_scale = max_component(reach);
    vec3 a = edge1 / length_scale, b = edge2 / length_scale;
    vec3 normal = cross(a, b);
    float per_area = inversesqrt(max(dot(normal, normal), 1e-30));
    vec3 normal_error = abs(a.yzx * b.zxy) + abs(a.zxy * b.yzx);
    float tilt = min(ROUNDING * dot(normal_error, reach) * per_area, LARGEST_SLIVER_MARGIN * length_scale);
#if USES_RAY_QUERY
    // A driver's test may err by a share of the triangle's size in any direction.
    tilt += ROUNDING * length_scale;
#endif
    return tilt + ROUNDING * dot(abs(normal), abs(corner)) * per_area;
}

HitPoint hit_point(RayHit hit) {
    BvhItem pair = fetch_BvhItem(bvh, hit.triangle >> 1);
    bool second = (hit.triangle & 1u) != 0u;
    StoredTriangle stored = stored_triangle(pair, hit);
    vec3 corner = stored.corner, edge1 = stored.edge1, edge2 = stored.edge2;
    vec3 position = corner + (hit.weights.x * edge1 + hit.weights.y * edge2);
    float margin = plane_margin(corner, edge1, edge2);

    uint part_index = hit.first_part + pair.detail.z;
    PlacedPart part = placed_part(part_index);
#if HAS_INSTANCES
    if ((part.flags & PART_FLATTENED) == 0u) {
        mat4x3 world_from_object = matrix_from_rows(part.world_from_object);
        mat3 linear = mat3(world_from_object);
        vec3 magnitude = mat3(abs(linear[0]), abs(linear[1]), abs(linear[2])) * abs(position);
        margin *= max_component(vec3(length(linear[0]), length(linear[1]), length(linear[2])));
        margin += 2.0 * ROUNDING * length(magnitude + abs(world_from_object[3]));
        position = world_from_object * vec4(position, 1.0);
        edge1 = linear * edge1;
        edge2 = linear * edge2;
    }
#endif
    if (HAS_ALPHA != 0 && (part.flags & MATERIAL_ALPHA) != 0u) margin *= DECAL_MARGINS;

    // The pair has turned the triangle; the mesh's attributes have not.
    uint name = second ? pair.detail.y : pair.detail.x;
    uint turn = name & 3u;
    vec3 weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    weights = turn == 0u ? weights : turn == 1u ? weights.zxy : weights.yzx;
    vec3 to_second = turn == 0u ? edge1 : turn == 1u ? -edge2 : edge2 - edge1;
    vec3 to_third = turn == 0u ? edge2 : turn == 1u ? edge1 - edge2 : -edge1;
    SurfacePoint point = surface_point(part_index, name >> 2, position, to_second, to_third, weights);
    return HitPoint(point, part.flags, margin, to_second, to_third);
}

// Just clear of the surface, on the side toward which `direction` points.
vec3 ray_origin(HitPoint hit, vec3 direction) {
    vec3 normal = hit.point.geometry_normal;
    return hit.point.position + normal * (hit.margin * sign_not_zero(dot(normal, direction)));
}

// Leads from a facet up to the curved surface that its vertex normals imply (Hanika 2021, "Hacking
// the shadow terminator"). `side` is the geometry normal on the side that is meant.
vec3 lift_to_smooth_surface(HitPoint hit, vec3 side) {
    PlacedPart part = placed_part(hit.point.part);
    CornerWords words = corner_words(part, 0u, hit.point.vertices);
    mat3 normals = normal_matrix(part) * corner_directions(uvec3(words.a.z, words.b.z, words.c.z));
    vec3 from_first = hit.point.weights.y * hit.edge1 + hit.point.weights.z * hit.edge2;
    mat3 from_corners = mat3(from_first, from_first - hit.edge1, from_first - hit.edge2);
    float height = 0.0;
    [[unroll]] for (int corner = 0; corner < 3; corner++) {
        vec3 normal = normalize_or(normals[corner], side);
        float depth = -dot(from_corners[corner], normal) * sign_not_zero(dot(normal, side));
        height += hit.point.weights[corner] * max(depth, 0.0);
    }
    return hit.point.normal * (height * sign_not_zero(dot(hit.point.normal, side)));
}

// Where a shadow ray toward `to_light` starts. Near the terminator it starts on the smooth surface,
// so that a coarse mesh does not shadow itself facet by facet.
vec3 shadow_origin(HitPoint hit, vec3 side, vec3 to_light) {
    vec3 origin = ray_origin(hit, side);
#if HAS_VERTEX_NORMALS
    float lift = min(1.0 - dot(side, to_light) / TERMINATOR_COSINE, 1.0);
    if (lift > 0.0) origin += lift * lift_to_smooth_surface(hit, side);
#endif
    return origin;
}

#endif
