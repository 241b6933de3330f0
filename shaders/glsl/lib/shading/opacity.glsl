// A material's alpha, times its shader's opacity().
#ifndef SHADING_OPACITY_GLSL
#define SHADING_OPACITY_GLSL

#include "lib/material/material.glsl"
#include "lib/shading/sight.glsl"
#if HAS_OPACITY_SHADERS
#include "lib/shading/harmless.glsl"
#include "lib/shading/state.glsl"
#include "user/stages.glsl"
#endif

float shaded_opacity(SurfacePoint point, Sight sight) {
    float share = material_opacity(point);
#if HAS_OPACITY_SHADERS
    uint shader_use = shader_use_at(point);
    bool faulty = false;
    share *= harmless(run_opacity(shader_use, state_at(point, sight)), 1.0, 0.0, 1.0, faulty);
    if (faulty) report_fault(shader_use);
#endif
    return share;
}

#endif
