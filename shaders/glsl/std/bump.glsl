// Bump mapping. The BUMP macro of macros.glsl is the short way to use it.
#ifndef STD_BUMP_GLSL
#define STD_BUMP_GLSL

#include "lib/math.glsl"
#include "std/state.glsl"

// A step for finite differences: well under a pixel, and well over the rounding of s.position.
float bump_step(State s) { return max(1e-4 * s.distance, 1e-5 * max_component(abs(s.position))) + 1e-9; }

// Tilts `normal` as if the surface were raised by a height with this gradient in world space (the
// surface gradient of Mikkelsen 2020).
vec3 bump_normal(State s, vec3 normal, vec3 gradient) {
    return normalize_or(normal - (gradient - normal * dot(normal, gradient)), normal);
}

// The same from the height's slopes along s.tangent and s.bitangent.
vec3 bump_normal(State s, vec3 normal, vec2 slopes) {
    return bump_normal(s, normal, slopes.x * s.tangent + slopes.y * s.bitangent);
}

// The same state at another position.
State std_moved(State s, vec3 along) {
    s.position += bump_step(s) * along;
    return s;
}

#endif
