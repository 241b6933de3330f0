// The scene's volumes as the host lays them out. docs/volumes.md explains how they are sampled.
#ifndef VOLUMES_TABLES_GLSL
#define VOLUMES_TABLES_GLSL

#include <shared/PlacedVolume.glsl>
#include <shared/VolumeCell.glsl>
#include <shared/VolumeIndex.glsl>
#include "lib/geometry/intersect.glsl"

layout(scalar) readonly buffer VolumeIndexBlock { VolumeIndex volume_index; };
uniform usamplerBuffer placed_volumes;
uniform usamplerBuffer volume_cells;

PlacedVolume placed_volume(uint volume) { return fetch_PlacedVolume(placed_volumes, volume); }

// The distances between which a line is inside a box. If it misses, the first is not the smaller.
vec2 range_in_box(BoxRay ray, vec3 low, vec3 high) {
    vec3 to_low = (low - ray.origin) * ray.inverse_direction;
    vec3 to_high = (high - ray.origin) * ray.inverse_direction;
    return vec2(max_component(min(to_low, to_high)), min_component(max(to_low, to_high)));
}

// The part of a ray outside which it meets no volume.
Ray clip_to_volumes(Ray ray) {
    BoxRay box_ray = prepare_for_boxes(ray.origin, ray.direction);
    vec2 range = range_in_box(box_ray, volume_index.min_world, volume_index.max_world);
    return Ray(ray.origin, max(range.x, ray.t_min), ray.direction, min(range.y, ray.t_max));
}

bool may_meet_volumes(Ray ray) {
    ray = clip_to_volumes(ray);
    return ray.t_min < ray.t_max;
}

#endif
