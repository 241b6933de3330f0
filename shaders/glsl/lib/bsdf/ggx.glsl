// The anisotropic GGX distribution of microfacet normals, with Smith's height-correlated masking
// (Heitz 2014). Directions are in the shading frame; alpha is the width along x and along y.
#ifndef GGX_GLSL
#define GGX_GLSL

#include "lib/math.glsl"

// A narrower lobe (roughness under 0.032) is a delta: it is a tenth of a degree wide, and its
// density would be lost in the rounding of a direction.
const float SMOOTH_ALPHA = 1e-3;

bool ggx_is_smooth(vec2 alpha) { return alpha.x <= SMOOTH_ALPHA; } // x is the wider axis

float ggx_d(vec2 alpha, vec3 wm) {
    return INV_PI / (alpha.x * alpha.y * square(length_squared(vec3(wm.xy / alpha, wm.z))));
}

// (1 + 2 Lambda) |cos(theta)|, which unlike Lambda is finite at the horizon.
float ggx_stretched_length(vec2 alpha, vec3 w) { return length(vec3(alpha * w.xy, w.z)); }

// G1 / cos(theta_o)
float ggx_masking_over_cosine(vec2 alpha, vec3 wo) {
    return 2.0 / (wo.z + ggx_stretched_length(alpha, wo));
}

// G2 / cos(theta_o)
float ggx_shadowing_over_cosine(vec2 alpha, vec3 wo, vec3 wi) {
    return 2.0 * wi.z
         / (wi.z * ggx_stretched_length(alpha, wo) + wo.z * ggx_stretched_length(alpha, wi));
}

// How much of the spherical cap below can reflect above the horizon (Eto and Tokuyoshi 2023).
float ggx_reflection_bound(vec2 alpha, vec3 wo) {
    float narrow = square(alpha.y);
    float s = square(1.0 + length(wo.xy));
    return (1.0 - narrow) * s / (s + narrow * square(wo.z));
}

// A normal that wo sees, by spherical caps (Dupuy and Benyoub 2023). A `bound` of 1 gives them all.
vec3 ggx_visible_normal(vec2 alpha, vec3 wo, float bound, vec2 u) {
    vec3 stretched = normalize(vec3(alpha * wo.xy, wo.z));
    float z = 1.0 - u.y * (1.0 + bound * stretched.z);
    float phi = TAU * u.x;
    vec3 halfway = stretched + vec3(safe_sqrt(1.0 - z * z) * vec2(cos(phi), sin(phi)), z);
    return normalize_or(vec3(alpha * halfway.xy, halfway.z), vec3(0.0, 0.0, 1.0));
}

#endif
