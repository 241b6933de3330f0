// The scene's geometry as the host lays it out.
#ifndef GEOMETRY_TABLES_GLSL
#define GEOMETRY_TABLES_GLSL

#include <shared/BvhItem.glsl>
#include <shared/PlacedPart.glsl>
#include "lib/math.glsl"

uniform usamplerBuffer bvh;
uniform usamplerBuffer placed_parts;
uniform usamplerBuffer attributes;

struct Ray {
    vec3 origin;
    float t_min;
    vec3 direction;
    float t_max;
};

struct RayHit {
    uint triangle;   // The BVH item times two, plus which triangle of the pair; or NONE
    uint first_part; // Of the instance
    vec2 weights;    // Of the triangle's second and third vertex, in the pair's order
    float t;
};

uvec4 bvh_detail(uint item) { return fetch_BvhItem(bvh, item).detail; }

PlacedPart placed_part(uint part) { return fetch_PlacedPart(placed_parts, part); }

mat4x3 matrix_from_rows(vec4 rows[3]) { return transpose(mat3x4(rows[0], rows[1], rows[2])); }

#endif
