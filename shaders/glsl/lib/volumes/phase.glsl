// The phase function of Henyey and Greenstein 1941. Both directions are those in which a ray
// travels, so an anisotropy above 0 favours their being the same.
#ifndef VOLUMES_PHASE_GLSL
#define VOLUMES_PHASE_GLSL

#include "lib/math.glsl"

// Nearer to 1, the peak would be narrower than a float can tell cosines apart.
const float MOST_ANISOTROPY = 0.995;

// It is its own pdf.
float phase_pdf_solid(float g, vec3 before, vec3 after) {
    // Equals 1 + g^2 - 2 g cos(theta), without the cancellation at the peak.
    float base = length_squared(after - g * before);
    return (1.0 - g * g) / (4.0 * PI * base * sqrt(base));
}

vec3 phase_sample(float g, vec3 before, vec2 u) {
    // The inverse of the distribution, with the usual division by g carried out.
    float even = 2.0 * u.x - 1.0;
    float per_slope = 1.0 / (1.0 + g * even);
    float cos_theta = (even + g) * per_slope + 0.5 * g * (1.0 - g * g) * (1.0 - even * even) * square(per_slope);
    float sin_theta = safe_sqrt(1.0 - square(cos_theta));
    return normalize(basis_around(before) * vec3(sin_theta * cos(TAU * u.y), sin_theta * sin(TAU * u.y), cos_theta));
}

#endif
