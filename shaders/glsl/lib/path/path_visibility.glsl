// The rules for the rays that follow a camera ray.
#ifndef PATH_VISIBILITY_GLSL
#define PATH_VISIBILITY_GLSL

#include "lib/geometry/visibility.glsl"
#include "lib/path/wave.glsl"

Visibility path_visibility(uint kind, uint shell, Sampler random) {
    Visibility visibility = visibility_of(kind, shell, random);
    mat4x3 world_from_camera = matrix_from_rows(view.world_from_camera);
    visibility.eye = view.orthographic != 0u ? vec4(world_from_camera[2], 0.0) : vec4(world_from_camera[3], 1.0);
    return visibility;
}

#endif
