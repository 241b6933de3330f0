// How kernels find where a ray meets the scene.
#ifndef TRAVERSE_GLSL
#define TRAVERSE_GLSL

#include "lib/geometry/walk.glsl"

RayHit closest_hit(uint root, Ray ray, inout Visibility visibility) {
    return traverse(root, HAS_INSTANCES != 0, ray, false, visibility);
}

bool any_hit(uint root, Ray ray, inout Visibility visibility) {
    return traverse(root, HAS_INSTANCES != 0, ray, true, visibility).triangle != NONE;
}

#endif
