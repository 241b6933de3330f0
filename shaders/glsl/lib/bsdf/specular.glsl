// GGX reflection: metal, a dielectric's highlight, the clear coat and, mirrored, a thin wall's blur.
#ifndef SPECULAR_GLSL
#define SPECULAR_GLSL

#include "lib/bsdf/albedo.glsl"
#include "lib/bsdf/fresnel.glsl"
#include "lib/bsdf/ggx.glsl"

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

// The lobe before its Fresnel factor, which differs between the lobe's uses.
struct SpecularValue {
    float value;     // f * cos(theta_i) / F
    float pdf_solid;
    float cos_facet; // Between wo and the microfacet's normal: the argument of F
};

// Walter et al. 2007, eq. 20, and the density of Eto and Tokuyoshi 2023.
SpecularValue specular_eval(vec2 alpha, vec3 wo, vec3 wi) {
    if (wi.z <= 0.0) return SpecularValue(0.0, 0.0, 1.0);
    vec3 wm = normalize(wo + wi);
    float d = ggx_d(alpha, wm);
    float cap = ggx_reflection_bound(alpha, wo) * wo.z + ggx_stretched_length(alpha, wo);
    return SpecularValue(0.25 * d * ggx_shadowing_over_cosine(alpha, wo, wi), 0.5 * d / cap,
                         dot(wo, wm));
}

#endif
