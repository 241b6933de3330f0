// Conversions between coordinate spaces, as in transform_point(s, WORLD, OBJECT, s.position).
// `s` is a State, a LightState or a VolumeState.
#ifndef STD_SPACES_GLSL
#define STD_SPACES_GLSL

#include "lib/math.glsl"
#include "std/state.glsl"

const int WORLD = 0;
const int OBJECT = 1;      // Moves with the instance, the light or the volume
const int LIGHT = OBJECT;  // Its name in a light shader
const int TANGENT = 2;     // At s.position: along tangent, bitangent and normal, or the world's axes
const int CAMERA = 3;      // Looking down -Z, with +Y up
const int RASTER = 4;      // Pixels from the top left, and the depth in metres

mat4x3 std_world_from_tangent(State s) { return mat4x3(s.tangent, s.bitangent, s.normal, s.position); }
mat4x3 std_world_from_tangent(LightState s) { return mat4x3(1, 0, 0, 0, 1, 0, 0, 0, 1, s.position); }
mat4x3 std_world_from_tangent(VolumeState s) { return mat4x3(1, 0, 0, 0, 1, 0, 0, 0, 1, s.position); }

// For any space but WORLD. RASTER is not affine, and goes through CAMERA.
mat4x3 std_world_from(Spaces spaces, mat4x3 world_from_tangent, int space) {
    if (space == OBJECT) return spaces.world_from_object;
    return space == TANGENT ? world_from_tangent : spaces.world_from_camera;
}

vec2 std_pixels_per_metre(Spaces spaces, float depth) {
    return spaces.orthographic ? spaces.raster_scale : spaces.raster_scale / depth;
}

vec3 std_point(Spaces spaces, mat4x3 world_from_tangent, int from, int to, vec3 p) {
    if (from == to) return p;
    if (from == RASTER) {
        p = vec3((p.xy - spaces.raster_center) / std_pixels_per_metre(spaces, p.z), -p.z);
    }
    if (from != WORLD) p = std_world_from(spaces, world_from_tangent, from) * vec4(p, 1.0);
    if (to != WORLD) {
        mat4x3 world_from_target = std_world_from(spaces, world_from_tangent, to);
        p = inverse(mat3(world_from_target)) * (p - world_from_target[3]);
    }
    if (to == RASTER) p = vec3(spaces.raster_center + p.xy * std_pixels_per_metre(spaces, -p.z), -p.z);
    return p;
}

// What a step along each axis of `space` is in the world. For RASTER, a step at s.position.
mat3 std_axes(Spaces spaces, mat4x3 world_from_tangent, int space) {
    if (space == WORLD) return mat3(1.0);
    mat3 axes = mat3(std_world_from(spaces, world_from_tangent, space));
    if (space != RASTER) return axes;
    vec3 here = std_point(spaces, world_from_tangent, WORLD, CAMERA, world_from_tangent[3]);
    vec2 pixel = 1.0 / std_pixels_per_metre(spaces, -here.z);
    vec3 deeper = spaces.orthographic ? vec3(0.0, 0.0, -1.0) : here / -here.z;
    return axes * mat3(pixel.x, 0.0, 0.0, 0.0, pixel.y, 0.0, deeper);
}

mat3 std_linear(Spaces spaces, mat4x3 world_from_tangent, int from, int to) {
    return inverse(std_axes(spaces, world_from_tangent, to)) * std_axes(spaces, world_from_tangent, from);
}

// A vector keeps no length. A normal stays perpendicular to its surface, and has length 1.
#define STD_TRANSFORMS(AnyState)                                                          \
    vec3 transform_point(AnyState s, int from, int to, vec3 point) {                      \
        return std_point(s.spaces, std_world_from_tangent(s), from, to, point);           \
    }                                                                                     \
    vec3 transform_vector(AnyState s, int from, int to, vec3 vector) {                    \
        return std_linear(s.spaces, std_world_from_tangent(s), from, to) * vector;        \
    }                                                                                     \
    vec3 transform_normal(AnyState s, int from, int to, vec3 normal) {                    \
        return normalize(normal * std_linear(s.spaces, std_world_from_tangent(s), to, from)); \
    }

STD_TRANSFORMS(State)
STD_TRANSFORMS(LightState)
STD_TRANSFORMS(VolumeState)

// The object's axes in the world, each of length 1.
mat3 solid_axes(State s) {
    mat3 axes = mat3(s.spaces.world_from_object);
    return mat3(normalize_or(axes[0], vec3(0.0)), normalize_or(axes[1], vec3(0.0)), normalize_or(axes[2], vec3(0.0)));
}

// Where the point is in the block that the object was carved from: along solid_axes(), in metres.
// A pattern of this moves with the object, and keeps its size however that is scaled.
vec3 solid_position(State s) { return (s.position - s.spaces.world_from_object[3]) * solid_axes(s); }

#endif
