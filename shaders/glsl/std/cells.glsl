// Patterns of cells, about one unit wide.
#ifndef STD_CELLS_GLSL
#define STD_CELLS_GLSL

#include "lib/math.glsl"
#include "std/noise.glsl"

// In [0, 1): random, and constant within each unit cube or square.
vec3 cell_noise3(vec3 p) { return std_random(ivec3(floor(p))); }
vec3 cell_noise3(vec2 p) { return cell_noise3(vec3(p, 0.0)); }
float cell_noise(vec3 p) { return cell_noise3(p).x; }
float cell_noise(vec2 p) { return cell_noise3(p).x; }

// The nearest of some scattered points, one in each unit cube or square (Worley 1996).
struct Worley {
    float f1;    // The distance to the nearest point
    float f2;    // To the second nearest; f2 - f1 is 0 where two cells meet
    vec3 point;  // The nearest point
    vec3 random; // In [0, 1), and constant over that point's cell
};

// Searches the 9 squares (`layers` is 1) or 27 cubes (3) around p.
Worley std_worley(vec3 p, float jitter, int layers) {
    vec3 cell = floor(p);
    Worley squared = Worley(FAR_AWAY, FAR_AWAY, cell, vec3(0.0));
    int i = 0;
    do {
        vec3 neighbour = cell + vec3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - layers / 2);
        vec3 point = neighbour + mix(vec3(0.5), cell_noise3(neighbour), clamp(jitter, 0.0, 1.0));
        if (layers == 1) point.z = 0.0;
        float to_point = length_squared(point - p);
        if (to_point < squared.f1) squared.point = point;
        squared.f2 = min(squared.f2, max(squared.f1, to_point));
        squared.f1 = min(squared.f1, to_point);
    } while (++i < 9 * layers);
    // Hashed twice, or it would repeat the point's place in its cube.
    vec3 random = std_random(ivec3(std_hash(ivec3(floor(squared.point)))));
    return Worley(sqrt(squared.f1), sqrt(squared.f2), squared.point, random);
}

// A `jitter` of 0 puts the points on a grid; 1, the default, anywhere in their cubes or squares.
Worley worley(vec3 p, float jitter) { return std_worley(p, jitter, 3); }
Worley worley(vec2 p, float jitter) { return std_worley(vec3(p, 0.0), jitter, 1); }
Worley worley(vec3 p) { return worley(p, 1.0); }
Worley worley(vec2 p) { return worley(p, 1.0); }

#endif
