// Classic lighting: ambient, N.L diffuse and Blinn-Phong, or a shader's illuminate() in their place.
#ifndef SHADING_CLASSIC_GLSL
#define SHADING_CLASSIC_GLSL

#include "lib/shading/harmless.glsl"
#include "lib/shading/state.glsl"
#include "user/stages.glsl"

vec3 harmless_radiance(uint shader_use, vec3 radiance) {
    bool faulty = false;
    radiance = harmless(radiance, vec3(0.0), 0.0, LARGEST_AMOUNT, faulty);
    if (faulty) report_fault(shader_use);
    return radiance;
}

// The radiance that one light adds. s.ambient_radiance is black, so no ambient() counts here.
vec3 classic_direct(uint shader_use, State s, Surface m, LightSample l) {
    if (has_illuminate_stage(shader_use)) return harmless_radiance(shader_use, run_illuminate(shader_use, s, m, l));
    return diffuse(s, m, l) + specular(s, m, l);
}

// The radiance that the environment adds, once, and in shadows too. Of an illuminate() it is what
// the ambient light changes when there is no other.
vec3 classic_ambient(uint shader_use, State s, Surface m, vec3 ambient_radiance) {
    State lit = s;
    lit.ambient_radiance = ambient_radiance;
    if (!has_illuminate_stage(shader_use)) return ambient(lit, m);
    LightSample no_light = LightSample(m.normal, vec3(0.0));
    vec3 added = run_illuminate(shader_use, lit, m, no_light) - run_illuminate(shader_use, s, m, no_light);
    // A model need not cope with a light that is black.
    return is_finite(added) ? harmless_radiance(shader_use, added) : vec3(0.0);
}

#endif
