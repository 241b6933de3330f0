// Adds the light of the shadow rays that nothing stops, and passes on those that glass dims.

#include "lib/geometry/traverse.glsl"
#include "lib/path/path_visibility.glsl"
#include "lib/path/shadow_ray.glsl"
#include "lib/volumes/divert.glsl"

layout(scalar) writeonly buffer GlassShadows { uint glass_shadows[]; };

void main() {
    if (!has_entry(QUEUE_SHADOWS)) return;
    ShadowRay shadow = load_shadow_ray(own_entry());
    current_sight = sight_of(shadow);
    Visibility visibility = path_visibility(SHADOW_RAY, shadow.shell, shadow_sampler(slot_of(shadow)));
    visibility.is_punctual = is_punctual(shadow);
    if (any_hit(view.root, ray_of(shadow), visibility)) return;

    if (HAS_TRANSMISSION != 0 && (visibility.met_glass || shadow.solids.x != NONE)) {
        glass_shadows[enqueue(QUEUE_GLASS_SHADOWS)] = own_entry();
    } else if (!divert_shadow_ray(own_entry(), ray_of(shadow), shadow.radiance)) {
        add_arrived_light(shadow, shadow.radiance);
    }
}
