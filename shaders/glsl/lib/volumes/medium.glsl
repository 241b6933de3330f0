// Asks a volume's shader what is at a point. A kernel should do so from one place only.
#ifndef VOLUMES_MEDIUM_GLSL
#define VOLUMES_MEDIUM_GLSL

#include "lib/shading/context.glsl"
#include "lib/volumes/phase.glsl"
#include "lib/volumes/tables.glsl"
#include "user/stages.glsl"

// Products of two such values stay finite.
const float MOST_PER_METRE = 1e18;

// Zero in place of each channel that is negative, infinite or NaN.
vec3 usable(vec3 value) {
    return mix(vec3(0.0), value, lessThan(floatBitsToUint(value), uvec3(0x7f800000u)));
}

// Zero may have either sign.
bool is_faulty(vec3 value) { return !is_finite(value) || min_component(value) < 0.0; }

Medium medium_at(PlacedVolume volume, vec3 position_world, vec3 position_cube) {
    VolumeState s;
    s.position = scene_position(position_world);
    s.local = matrix_from_rows(volume.object_from_world) * vec4(position_world, 1.0);
    s.uvw = clamp(position_cube, 0.0, 1.0);
    s.size = volume.size;
    s.time = scene_time();
    s.spaces = spaces_of(matrix_from_rows(volume.world_from_object));
    Medium m = Medium(vec3(0.0), vec3(1.0), vec3(0.0), 0.0);
    run_volume(volume.shader_use, s, m);

    bool has_anisotropy = is_finite(vec3(m.anisotropy));
    if (is_faulty(m.density) || is_faulty(m.albedo) || is_faulty(m.emission) || !has_anisotropy) {
        report_fault(volume.shader_use);
    }
    return Medium(min(usable(m.density), MOST_PER_METRE), min(usable(m.albedo), 1.0),
                  min(usable(m.emission), MOST_PER_METRE),
                  has_anisotropy ? clamp(m.anisotropy, -MOST_ANISOTROPY, MOST_ANISOTROPY) : 0.0);
}

#endif
