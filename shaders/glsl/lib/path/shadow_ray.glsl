// Loads and stores shadow rays, and adds what they carry to their paths.
#ifndef SHADOW_RAY_GLSL
#define SHADOW_RAY_GLSL

#include <shared/ShadowRay.glsl>
#include "lib/geometry/tables.glsl"
#include "lib/path/backdrop.glsl"
#include "lib/path/light_split.glsl"
#include "lib/path/queues.glsl"
#include "lib/volumes/wave.glsl"

uniform usamplerBuffer shadow_rays;
layout(scalar) writeonly buffer NewShadowRays { uint64_t new_shadow_rays[]; };

const uint SHADOW_RAY_TEXELS = HAS_SOLIDS != 0 ? 4u : 3u;

uint slot_of(ShadowRay shadow) { return shadow.slot_and_flags & ((1u << SHADOW_SLOT_BITS) - 1u); }

const uint DEEPEST_SHADOW = (1u << SHADOW_DEPTH_BITS) - 1u;

Sight sight_of(ShadowRay shadow) {
    return Sight(shadow.origin_world, shadow.direction_world, shadow.slot_and_flags >> SHADOW_SLOT_BITS & DEEPEST_SHADOW);
}

bool is_punctual(ShadowRay shadow) { return (shadow.slot_and_flags & SHADOW_PUNCTUAL) != 0u; }

Ray ray_of(ShadowRay shadow) { return Ray(shadow.origin_world, 0.0, shadow.direction_world, shadow.t_max); }

ShadowRay load_shadow_ray(uint index) {
    ShadowRay shadow = fetch_ShadowRay_at(shadow_rays, index * SHADOW_RAY_TEXELS);
    if (HAS_SINGLE_SIDED == 0) shadow.shell = NONE;
    if (HAS_SOLIDS == 0) shadow.solids = NO_SOLIDS;
    return shadow;
}

void enqueue_shadow_ray(ShadowRay shadow) {
    uint index = enqueue(QUEUE_SHADOWS);
    STORE_RECORD(new_shadow_rays, index, words_of_ShadowRay(shadow), 2u * SHADOW_RAY_TEXELS)
}

// `radiance` is what is left of the ray's when it arrives at its light.
void add_arrived_light(ShadowRay shadow, vec3 radiance) {
    uint slot = slot_of(shadow);
    bool is_backdrop = HAS_GROUND != 0 && (shadow.slot_and_flags & SHADOW_OF_GROUND) != 0u;
    if (HAS_MATTE != 0 && is_backdrop) {
        show_matte(slot, radiance);
        return;
    }
    add_radiance(slot, radiance);
#if HAS_LIGHT_PASSES
    if (is_backdrop || (shadow.slot_and_flags & SHADOW_TO_ENVIRONMENT) != 0u) note_ambient(slot, radiance);
    if (sight_of(shadow).depth > 1u) return;
    if (is_backdrop) {
        light_splits[slot].emitted += radiance;
    } else if (HAS_VOLUMES != 0 && is_in_passing()) {
        light_splits[slot].in_passing += radiance;
    } else {
        light_splits[slot].direct += radiance;
    }
#endif
}

#endif
