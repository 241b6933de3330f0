// Fills in the State that the stages of a surface are given.
#ifndef SHADING_STATE_GLSL
#define SHADING_STATE_GLSL

#include "lib/geometry/attributes.glsl"
#include "lib/shading/context.glsl"
#include "lib/shading/sight.glsl"

uint shader_use_at(SurfacePoint point) { return placed_part(point.part).shader_use; }

mat4x3 placement_at(SurfacePoint point) { return matrix_from_rows(placed_part(point.part).world_from_object); }

State state_at(SurfacePoint point, Sight sight) {
    float side = dot(sight.direction, point.geometry_normal) > 0.0 ? -1.0 : 1.0;
    State s;
    s.position = scene_position(point.position);
    s.normal = side * point.normal;
    s.geometry_normal = side * point.geometry_normal;
    s.tangent = point.tangent;
    s.bitangent = point.bitangent;
    s.origin = scene_position(sight.origin);
    s.direction = sight.direction;
    s.distance = distance(point.position, sight.origin);
    s.dot_nd = dot(s.normal, sight.direction);
    [[unroll]] for (int set = 0; set < UV_SETS; set++) s.uv[set] = point_uv(point, set);
    s.vertex_color = point.color;
    s.time = scene_time();
    s.depth = int(sight.depth);
    s.instance = int(placed_part(point.part).instance);
    s.ambient_radiance = vec3(0.0);
    s.spaces = spaces_of(placement_at(point));
    return s;
}

#endif
