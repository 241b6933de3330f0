// How kernels find where a ray meets the scene: in our own BVH, or in the driver's.
#ifndef TRAVERSE_GLSL
#define TRAVERSE_GLSL

#if USES_RAY_QUERY
#include "lib/geometry/ray_query.glsl"

RayHit closest_hit(uint root, Ray ray, inout Visibility visibility) {
    return query(ray, false, visibility);
}

bool any_hit(uint root, Ray ray, inout Visibility visibility) {
    return query(ray, true, visibility).triangle != NONE;
}
#else
#include "lib/geometry/descent.glsl"

RayHit closest_hit(uint root, Ray ray, inout Visibility visibility) {
    return traverse(root, HAS_INSTANCES != 0, ray, false, visibility);
}

bool any_hit(uint root, Ray ray, inout Visibility visibility) {
    return traverse(root, HAS_INSTANCES != 0, ray, true, visibility).triangle != NONE;
}
#endif

#endif
