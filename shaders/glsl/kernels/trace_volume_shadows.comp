// Adds what the volumes leave of the light of shadow rays that no surface stops.

#include <shared/VolumeShadow.glsl>
#include "lib/path/shadow_ray.glsl"
#include "lib/volumes/walk.glsl"
#include "lib/volumes/wave.glsl"

uniform usamplerBuffer volume_shadows;

// A ray plays Russian roulette once the volumes have left less than this of its light.
const float ROULETTE_SHARE = 0.75;

void main() {
    if (!has_entry(QUEUE_VOLUME_SHADOWS)) return;
    VolumeShadow entry = fetch_VolumeShadow(volume_shadows, own_entry());
    ShadowRay shadow = load_shadow_ray(entry.shadow_ray);
    Sampler random = volume_sampler(slot_of(shadow), DECIDE_VOLUME_SHADOW);
    vec2 u = sample_2d(random, 0u);
    Outlook outlook = Outlook(GRID_EXTINCTION, false, false);
    Walk walk = start_walk(view.root, ray_of(shadow), outlook, entry.radiance, u.x, random_bits(random, 1u));
    float least = ROULETTE_SHARE * max_component(abs(entry.radiance));
    bool goes_on;
    do {
        goes_on = advance(walk);
        if (goes_on) goes_on = is_worth_colliding(walk, least, u.y);
        if (goes_on) walk.weight *= null_weight(walk, medium_here(walk));
    } while (goes_on);
    if (walk.weight != vec3(0.0)) add_arrived_light(shadow, walk.weight);
}
