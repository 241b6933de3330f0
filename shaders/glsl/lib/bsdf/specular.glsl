// GGX reflection: metal, a dielectric's highlight, the clear coat and, mirrored, a thin wall.
#ifndef SPECULAR_GLSL
#define SPECULAR_GLSL

#include "lib/bsdf/albedo.glsl"
#include "lib/bsdf/fresnel.glsl"
#include "lib/bsdf/ggx.glsl"
#include "lib/bsdf/lobe.glsl"

// The albedo of a delta lobe.
GgxAlbedo mirror_albedo(float cos_theta) { return GgxAlbedo(1.0, schlick_weight(cos_theta)); }

// Scales the lobe to return the light that scatters more than once (Turquin 2019).
Reflectance with_multiple_scattering(Reflectance reflectance, GgxAlbedo albedo) {
    vec3 gain = 1.0 + reflectance.f0 * (1.0 / albedo.total - 1.0);
    return Reflectance(reflectance.f0 * gain, reflectance.f90 * gain);
}

vec3 specular_albedo(Reflectance reflectance, GgxAlbedo albedo) {
    return reflectance.f0 * (albedo.total - albedo.grazing) + reflectance.f90 * albedo.grazing;
}

// Walter et al. 2007, eq. 20, and the density of Eto and Tokuyoshi 2023.
LobeValue specular_eval(Reflectance reflectance, vec2 alpha, vec3 wo, vec3 wi) {
    if (wi.z <= 0.0) return NO_VALUE;
    vec3 wm = normalize(wo + wi);
    float d = ggx_d(alpha, wm);
    float cap = ggx_reflection_bound(alpha, wo) * wo.z + ggx_stretched_length(alpha, wo);
    float white = 0.25 * d * ggx_shadowing_over_cosine(alpha, wo, wi);
    return LobeValue(schlick(reflectance, dot(wo, wm)) * white, 0.5 * d / cap);
}

#endif
