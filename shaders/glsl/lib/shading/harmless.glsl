// Brings what a shader returns into range. Each function notes in `faulty` if it had to.
#ifndef SHADING_HARMLESS_GLSL
#define SHADING_HARMLESS_GLSL

#include "lib/math.glsl"

// A value this little out of range is rounding, and no fault.
const float RANGE_TOLERANCE = 1e-3;
// Bounds what has no bound of its own, so that products of a few such values stay finite.
const float LARGEST_AMOUNT = 1e12;

// `fallback` stands in for what is not finite.
vec3 harmless(vec3 value, vec3 fallback, float least, float most, inout bool faulty) {
    bool finite = is_finite(value);
    vec3 clamped = clamp(finite ? value : fallback, least, most);
    faulty = any(bvec3(faulty, !finite, max_component(abs(value - clamped)) > RANGE_TOLERANCE));
    return clamped;
}

float harmless(float value, float fallback, float least, float most, inout bool faulty) {
    return harmless(vec3(value), vec3(fallback), least, most, faulty).x;
}

// Any length but zero will do.
vec3 harmless_direction(vec3 value, vec3 fallback, inout bool faulty) {
    float largest = max_component(abs(value));
    bool usable = is_finite(value) && largest > 1e-30;
    faulty = faulty || !usable;
    return usable ? normalize(value / largest) : fallback;
}

#endif
