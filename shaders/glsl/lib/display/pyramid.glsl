// The colour and alpha of a picture at its own size, and then at half the size again and again,
// rounded up, down to one pixel. Each level spans the whole picture.
#ifndef PYRAMID_GLSL
#define PYRAMID_GLSL

#include "lib/display/sweep.glsl"

uniform usamplerBuffer pyramid;

struct Level {
    int first;
    ivec2 size;
};

Level finest_level() { return Level(int(pass.first_texel), ivec2(pass.film.size)); }

Level coarser(Level level) {
    return level.size == ivec2(1) ? level : Level(level.first + level.size.x * level.size.y, (level.size + 1) / 2);
}

Level coarser(Level level, int number) {
    for (int step = 0; step < number; step++) level = coarser(level);
    return level;
}

vec4 level_texel(Level level, ivec2 coord) {
    return uintBitsToFloat(texelFetch(pyramid, level.first + index_of(coord, level.size)));
}

// The quadratic B-spline of a level, whose standard deviation is half a texel.
vec4 level_spline(Level level, vec2 uv) {
    vec2 position = clamp(uv, 0.0, 1.0) * vec2(level.size);
    vec2 f = fract(position);
    vec2 weights[3] = vec2[](0.5 * (1.0 - f) * (1.0 - f), 0.5 + f * (1.0 - f), 0.5 * f * f);
    vec4 sum = vec4(0.0);
    [[unroll]] for (int y = 0; y < 3; y++) {
        [[unroll]] for (int x = 0; x < 3; x++) {
            sum += weights[x].x * weights[y].y * level_texel(level, ivec2(position) + ivec2(x, y) - 1);
        }
    }
    return sum;
}

#endif
