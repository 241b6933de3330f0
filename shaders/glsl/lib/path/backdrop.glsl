// What lies behind the scene, where that is more than the environment: a matte, and the ground.
// Both are seen directly, and through smooth glass and volumes. Every other ray finds the environment.
#ifndef BACKDROP_GLSL
#define BACKDROP_GLSL

#include "lib/path/path.glsl"
#include "lib/path/wave.glsl"

#if HAS_MATTE
// For each slot, how much of the backdrop shows. It starts as zeros.
layout(scalar) writeonly buffer Mattes { vec4 mattes[]; };
#define show_matte(slot, through) mattes[slot].rgb = through
#else
#define show_matte(slot, through)
#endif

// So near the horizon nothing casts a shadow, and the point would lose all precision.
const float FLATTEST_VIEW = 1e-5;

bool sees_backdrop(Path path) { return STAGES_BACKDROP != 0 && !has_state(path, PATH_TURNED); }

bool sees_ground(Path path) {
    return HAS_GROUND != 0 && sees_backdrop(path)
        && path.direction_world.y < -FLATTEST_VIEW && path.origin_world.y > view.ground_height;
}

// A plain backdrop has no edges for dispersion to colour.
vec3 matte_throughput(Path path) {
    return has_state(path, PATH_MONOCHROME) ? vec3(mean_component(path.throughput)) : path.throughput;
}

#endif
