// Sends the rays that may meet a volume through its kernels. Without volumes, nothing is left of this.
#ifndef VOLUMES_DIVERT_GLSL
#define VOLUMES_DIVERT_GLSL

#if HAS_VOLUMES
#include <shared/VolumeRay.glsl>
#include <shared/VolumeShadow.glsl>
#include "lib/path/queues.glsl"
#include "lib/volumes/tables.glsl"

layout(scalar) writeonly buffer NewVolumeRays { VolumeRay new_volume_rays[]; };
layout(scalar) writeonly buffer NewVolumeShadows { VolumeShadow new_volume_shadows[]; };

// Returns whether the path's ray was taken. If it gets through, it is routed later.
bool divert_ray(uint path, Ray ray, RayHit hit) {
    if (!may_meet_volumes(Ray(ray.origin, 0.0, ray.direction, hit.t))) return false;
    uint index = enqueue(QUEUE_VOLUME_RAYS);
    new_volume_rays[index].path = path;
    new_volume_rays[index].triangle = hit.triangle;
    new_volume_rays[index].weights = hit.weights;
    new_volume_rays[index].t = hit.t;
    if (HAS_INSTANCES != 0) new_volume_rays[index].first_part = hit.first_part;
    return true;
}

// Returns whether the shadow ray was taken. What is left of its radiance is then added later.
bool divert_shadow_ray(uint shadow_ray, Ray ray, vec3 radiance) {
    if (!may_meet_volumes(ray)) return false;
    new_volume_shadows[enqueue(QUEUE_VOLUME_SHADOWS)] = VolumeShadow(radiance, shadow_ray);
    return true;
}
#else
#define divert_ray(path, ray, hit) false
#define divert_shadow_ray(shadow_ray, ray, radiance) false
#endif

#endif
