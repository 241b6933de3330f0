#include "patina.glsl"

param float hole = 0.26; // [0, 0.5] Radius of a hole, as a share of their spacing

float opacity(State s) {
    vec2 grid = s.uv[0] * vec2(16.0, 9.0);
    return step(hole, length(fract(grid) - 0.5));
}
