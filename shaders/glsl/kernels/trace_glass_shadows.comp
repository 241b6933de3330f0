// Follows shadow rays that nothing opaque stops through their glass, surface by surface.

#include "lib/geometry/traverse.glsl"
#include "lib/path/path_visibility.glsl"
#include "lib/path/shadow_ray.glsl"
#include "lib/path/solids.glsl"
#include "lib/path/straight_light.glsl"
#include "lib/shading/surface.glsl"
#include "lib/volumes/divert.glsl"

layout(scalar) readonly buffer GlassShadows { uint glass_shadows[]; };

// Behind more surfaces than this, a light counts as hidden.
const uint MOST_SURFACES = 64u;

// What the surface lets through. Takes the ray to the solids beyond it.
vec3 pass_surface(inout ShadowRay shadow, HitPoint hit) {
    bool from_behind = dot(shadow.direction_world, hit.point.geometry_normal) > 0.0;
    bool is_solid = HAS_SOLIDS != 0 && (hit.flags & MATERIAL_SOLID) != 0u;
    Crossing crossing = cross_surface(shadow.solids, hit.point.part, is_solid, from_behind);
    if (!crossing.is_interface) {
        shadow.solids = crossing.beyond;
        return vec3(1.0);
    }

    Surface m = shaded_surface(hit.point, from_behind);
    is_solid = is_solid && !is_shaded_thin(m);
    float around = surroundings(shadow.solids, crossing, is_solid && from_behind).ior;
    if (is_solid) shadow.solids = crossing.beyond;
    bool passes = is_punctual(shadow) ? passes_punctual_light(m, is_solid) : passes_all_light(m, is_solid);
    float eta = relative_ior(m.ior, around, is_solid && from_behind);
    float cos_theta = abs(dot(shadow.direction_world, m.normal));
    return passes ? bsdf_straight_transmittance(m, cos_theta, eta, is_solid) : vec3(0.0);
}

void main() {
    if (!has_entry(QUEUE_GLASS_SHADOWS)) return;
    ShadowRay shadow = load_shadow_ray(glass_shadows[own_entry()]);
    current_sight = sight_of(shadow);
    Visibility visibility = path_visibility(BOUNCE_RAY, shadow.shell, shadow_sampler(slot_of(shadow)));
    Ray ray = ray_of(shadow);
    uint surfaces = 0u;
    bool arrived;
    do {
        RayHit hit = closest_hit(view.root, ray, visibility);
        // A solid that never ends is an open mesh, and absorbs nothing.
        if (hit.t < FAR_AWAY) shadow.radiance *= transmittance_within(shadow.solids, hit.t - ray.t_min);
        arrived = hit.triangle == NONE;
        if (!arrived) shadow.radiance *= pass_surface(shadow, hit_point(hit));
        ray.t_min = hit.t;
    } while (!arrived && shadow.radiance != vec3(0.0) && ++surfaces < MOST_SURFACES);
    if (arrived && !divert_shadow_ray(glass_shadows[own_entry()], ray_of(shadow), shadow.radiance)) {
        add_arrived_light(shadow, shadow.radiance);
    }
}
