// Runs a shader's light().
#ifndef SHADING_LIGHT_GLSL
#define SHADING_LIGHT_GLSL
#if HAS_LIGHT_SHADERS

#include "lib/shading/context.glsl"
#include "lib/shading/harmless.glsl"
#include "user/stages.glsl"

// What becomes of `intensity` on its way along `outward` to the point `lit`, `distance` away.
vec3 shaded_intensity(uint shader_use, vec3 intensity, mat4x3 kernel_from_light, vec3 lit, vec3 outward,
                      float distance) {
    vec3 outward_light = normalize_or(inverse(mat3(kernel_from_light)) * outward, vec3(0.0, 0.0, -1.0));
    LightState s = LightState(scene_position(lit), outward_light, distance, scene_time(), spaces_of(kernel_from_light));
    run_light(shader_use, s, intensity);
    bool faulty = false;
    intensity = harmless(intensity, vec3(0.0), 0.0, LARGEST_AMOUNT, faulty);
    if (faulty) report_fault(shader_use);
    return intensity;
}

#endif
#endif
