// Interpolates a mesh's vertex attributes. PlacedPart describes their layout.
#ifndef ATTRIBUTES_GLSL
#define ATTRIBUTES_GLSL

#include "lib/geometry/tables.glsl"
#include "lib/surface_point.glsl"

struct CornerWords {
    uvec4 a, b, c;
};

CornerWords corner_words(PlacedPart part, uint run, uvec3 vertices) {
    ivec3 at = ivec3(part.first_vertex + run * part.vertex_count + vertices);
    return CornerWords(texelFetch(attributes, at.x), texelFetch(attributes, at.y), texelFetch(attributes, at.z));
}

vec4 interpolate(CornerWords words, vec3 weights) {
    return mat3x4(uintBitsToFloat(words.a), uintBitsToFloat(words.b), uintBitsToFloat(words.c)) * weights;
}

vec3 direction_or_zero(uint bits) { return bits == NO_DIRECTION ? vec3(0.0) : unpack_direction(bits); }

mat3 corner_directions(uvec3 bits) {
    return mat3(direction_or_zero(bits.x), direction_or_zero(bits.y), direction_or_zero(bits.z));
}

// Has the directions of the transform but entries near 1, so that products stay in range.
mat3 direction_matrix(PlacedPart part) {
    mat3 m = mat3(matrix_from_rows(part.world_from_object));
    return m / max_component(abs(m[0]) + abs(m[1]) + abs(m[2]));
}

// The inverse transpose, up to a positive factor.
mat3 normal_matrix(PlacedPart part) {
    mat3 m = direction_matrix(part);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return (part.flags & PART_MIRRORED) != 0u ? -cofactors : cofactors;
}

// The direction of growing u on a triangle, and in w the sign of its bitangent.
vec4 tangent_from_uvs(vec3 edge1, vec3 edge2, CornerWords words) {
    vec2 step1 = uintBitsToFloat(words.b.xy) - uintBitsToFloat(words.a.xy);
    vec2 step2 = uintBitsToFloat(words.c.xy) - uintBitsToFloat(words.a.xy);
    float turn = sign_not_zero(step1.x * step2.y - step1.y * step2.x);
    return vec4((edge1 * step2.y - edge2 * step1.y) * turn, -turn);
}

// `edge1` and `edge2` lead from the triangle's first corner to its others, in world space.
SurfacePoint surface_point(uint part_index, uint triangle, vec3 position, vec3 edge1, vec3 edge2, vec3 weights) {
    PlacedPart part = placed_part(part_index);
    SurfacePoint point;
    point.part = part_index;
    point.material = part.material;
    point.triangle = triangle;
    point.vertices = texelFetch(attributes, int(part.first_triangle + triangle)).xyz;
    point.weights = weights;
    point.position = position;

    float mirror = (part.flags & PART_MIRRORED) != 0u ? -1.0 : 1.0;
    float per_metre = 1.0 / max_component(max(abs(edge1), abs(edge2)));
    edge1 *= per_metre;
    edge2 *= per_metre;
    point.geometry_normal = normalize_or(cross(edge1, edge2) * mirror, vec3(0.0, 1.0, 0.0));

    CornerWords words = corner_words(part, 0u, point.vertices);
    point.uv = interpolate(words, weights).xy;
    point.normal = point.geometry_normal;
#if HAS_VERTEX_NORMALS
    vec3 normal_object = corner_directions(uvec3(words.a.z, words.b.z, words.c.z)) * weights;
    point.normal = normalize_or(normal_matrix(part) * normal_object, point.geometry_normal);
    point.normal *= sign_not_zero(dot(point.normal, point.geometry_normal));
#endif

    vec4 tangent = tangent_from_uvs(edge1, edge2, words);
#if HAS_VERTEX_TANGENTS
    if (words.a.w != NO_DIRECTION) {
        vec3 tangent_object = corner_directions(uvec3(words.a.w, words.b.w, words.c.w) & ~1u) * weights;
        tangent = vec4(direction_matrix(part) * tangent_object, (words.a.w & 1u) != 0u ? -1.0 : 1.0);
    }
#endif
    // Twice over, since what is left of a tangent along the normal is mostly rounding.
    vec3 across = cross(point.normal, tangent.xyz);
    point.tangent = normalize_or(cross(across, point.normal), basis_around(point.normal)[0]);
    point.bitangent = cross(point.normal, point.tangent) * (tangent.w * mirror);

    point.color = vec4(1.0);
#if HAS_VERTEX_COLORS
    if ((part.flags & PART_COLORED) != 0u) point.color = interpolate(corner_words(part, 1u, point.vertices), weights);
#endif
    return point;
}

SurfacePoint surface_point(uint part, uint triangle, vec3 corners_world[3], vec3 weights) {
    vec3 edge1 = corners_world[1] - corners_world[0], edge2 = corners_world[2] - corners_world[0];
    vec3 position = corners_world[0] + (weights.y * edge1 + weights.z * edge2);
    return surface_point(part, triangle, position, edge1, edge2, weights);
}

vec2 point_uv(SurfacePoint point, uint set) {
#if HAS_MORE_UV_SETS
    if (set > 0u) {
        PlacedPart part = placed_part(point.part);
        if (set < part.uv_sets) {
            uint run = uint((part.flags & PART_COLORED) != 0u) + (set + 1u) / 2u;
            vec4 two_sets = interpolate(corner_words(part, run, point.vertices), point.weights);
            return (set & 1u) != 0u ? two_sets.xy : two_sets.zw;
        }
    }
#endif
    return point.uv;
}

#endif
