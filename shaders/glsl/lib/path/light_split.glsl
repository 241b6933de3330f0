// Adds light to a path, and notes for the light passes where it came from and which lobes scattered
// it toward the camera. Without light passes, only the adding is left.
#ifndef LIGHT_SPLIT_GLSL
#define LIGHT_SPLIT_GLSL

#include <shared/LightSplit.glsl>
#include "lib/path/path.glsl"
#include "lib/path/wave.glsl"

#if HAS_LIGHT_PASSES
layout(scalar) buffer LightSplits { LightSplit light_splits[]; };

const uint WHOLE_SHARE = (1u << SPLIT_SHARE_BITS) - 1u;
const uvec3 SHARE_SHIFTS = uvec3(0u, 1u, 2u) * SPLIT_SHARE_BITS;

// The lobes of a reflection, of which `diffuse` is a part.
uint reflecting_lobes(vec3 diffuse, vec3 whole) {
    vec3 share = clamp(1.0 - diffuse / max(whole, 1e-30), 0.0, 1.0);
    uvec3 bits = uvec3(share * float(WHOLE_SHARE) + 0.5) << SHARE_SHIFTS;
    return bits.r | bits.g | bits.b;
}

// Exactly 1 for a whole share, which a division need not give.
vec3 specular_share(uint lobes) {
    uvec3 bits = uvec3(lobes) >> SHARE_SHIFTS & WHOLE_SHARE;
    return mix(vec3(bits) / float(WHOLE_SHARE), vec3(1.0), equal(bits, uvec3(WHOLE_SHARE)));
}

// Macros, so that their arguments are only evaluated at a path's first vertex.
#define note_direct_lobes(path, lobes) if (bounces_of(path) == 0u) light_splits[path.slot].direct_lobes = lobes
#define note_bounce_lobes(path, lobes) if (bounces_of(path) == 0u) light_splits[path.slot].bounce_lobes = lobes
#define note_ambient(slot, radiance) light_splits[slot].ambient += radiance
#else
#define note_direct_lobes(path, lobes)
#define note_bounce_lobes(path, lobes)
#define note_ambient(slot, radiance)
#endif

// For light that the path's own ray has found.
void add_found_light(Path path, vec3 radiance) {
    add_radiance(path.slot, radiance);
#if HAS_LIGHT_PASSES
    if (bounces_of(path) == 0u) light_splits[path.slot].emitted += radiance;
#endif
}

#endif
