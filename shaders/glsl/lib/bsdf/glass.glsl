// The boundary of a solid dielectric: exact Fresnel reflection, and GGX refraction.
//
// Radiance is not scaled by 1 / eta^2 on the way through. The factors cancel on a path that enters
// and leaves, and without them a light or a camera inside glass keeps its stated brightness.
#ifndef GLASS_GLSL
#define GLASS_GLSL

#include "lib/bsdf/fresnel.glsl"
#include "lib/bsdf/ggx.glsl"
#include "lib/bsdf/lobe.glsl"

// Media that differ by less are the same one: refraction would be narrower than SMOOTH_ALPHA.
const float MATCHED_ETA = 1e-3;

bool is_index_matched(float eta) { return abs(eta - 1.0) < MATCHED_ETA; }

// Fresnel's curve, stretched to run between the ends that KHR_materials_specular sets.
// Reflection stays total beyond the critical angle, where light has no other way to go.
vec3 glass_reflectance(Reflectance ends, float cos_theta, float eta) {
    float exact = fresnel_dielectric(cos_theta, eta);
    float f0 = f0_from_eta(eta);
    return exact >= 1.0 ? vec3(1.0) : max(mix(ends.f0, ends.f90, (exact - f0) / (1.0 - f0)), 0.0);
}

// Walter et al. 2007, eqs. 17 and 21, for normals drawn from all that wo sees.
LobeValue refraction_eval(vec2 alpha, Reflectance ends, float eta, vec3 wo, vec3 wi) {
    vec3 halfway = wo + eta * wi;
    vec3 wm = normalize(halfway) * sign_not_zero(halfway.z);
    float cos_o = dot(wo, wm);
    float cos_i = -dot(wi, wm);
    if (wi.z >= 0.0 || cos_o <= 0.0 || cos_i <= 0.0) return NO_VALUE;
    float density = ggx_d(alpha, wm) * cos_o * cos_i * square(eta) / length_squared(halfway);
    float passed = 1.0 - max_component(glass_reflectance(ends, cos_o, eta));
    return LobeValue(vec3(passed * density * ggx_shadowing_over_cosine(alpha, wo, wi)),
                     density * ggx_masking_over_cosine(alpha, wo));
}

// Zero under total internal reflection.
vec3 refraction_through(vec3 wm, vec3 wo, float eta) {
    float cos_o = dot(wo, wm);
    float cos_i = refracted_cosine(cos_o, eta);
    return cos_i > 0.0 ? normalize((cos_o / eta - cos_i) * wm - wo / eta) : vec3(0.0);
}

#endif
