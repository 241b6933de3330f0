// The boundary of a solid dielectric: exact Fresnel reflection and refraction, on GGX facets.
//
// Light that a facet sends into its neighbours is not lost, as Smith's shadowing would have it.
// It goes on, and bsdf.glsl folds it to the proper side. So rough glass keeps its energy exactly,
// and a path through clear glass keeps a weight of 1 however often it is reflected inside.
//
// Radiance is not scaled by 1 / eta^2 on the way through. The factors cancel on a path that enters
// and leaves, and without them a light or a camera inside glass keeps its stated brightness.
#ifndef GLASS_GLSL
#define GLASS_GLSL

#include "lib/bsdf/fresnel.glsl"
#include "lib/bsdf/ggx.glsl"
#include "lib/bsdf/lobe.glsl"

struct Glass {
    float eta;
    Reflectance ends; // As KHR_materials_specular sets them
    vec3 tint;        // Of what passes
    float weight;     // The share of the surface's light that meets the glass
};

// Media that differ by less are the same one: refraction would be narrower than SMOOTH_ALPHA.
const float MATCHED_ETA = 1e-3;

bool is_index_matched(float eta) { return abs(eta - 1.0) < MATCHED_ETA; }

// What a smooth facet does with light.
struct GlassSplit {
    vec3 reflected;
    vec3 refracted;
};

// Fresnel's curve is stretched to run between the given ends. Reflection stays total beyond the
// critical angle, where light has no other way to go.
GlassSplit glass_split(Glass glass, float cos_theta) {
    float exact = fresnel_dielectric(cos_theta, glass.eta);
    float f0 = f0_from_eta(glass.eta);
    vec3 stretched = clamp(mix(glass.ends.f0, glass.ends.f90, (exact - f0) / (1.0 - f0)), 0.0, 1.0);
    vec3 reflected = exact >= 1.0 ? vec3(1.0) : stretched;
    return GlassSplit(glass.weight * reflected,
                      glass.weight * (1.0 - max_component(reflected)) * glass.tint);
}

float refraction_pmf(GlassSplit split) {
    return mean_component(split.refracted)
         / max(mean_component(split.reflected + split.refracted), 1e-20);
}

// Visible normals, times the Jacobian of reflection or refraction (Walter et al. 2007, eqs. 14
// and 17). Either may give a `wi` on either side of the shading plane.
LobeValue glass_eval(Glass glass, vec2 alpha, vec3 wo, vec3 wi, bool refracted) {
    vec3 halfway = wo + (refracted ? glass.eta : 1.0) * wi;
    vec3 wm = normalize_or(halfway, vec3(0.0)) * sign_not_zero(halfway.z);
    float cos_o = dot(wo, wm);
    float cos_i = refracted ? -dot(wi, wm) : cos_o;
    if (cos_o <= 0.0 || cos_i <= 0.0) return NO_VALUE;
    float jacobian = cos_i * (refracted ? square(glass.eta) : 1.0) / length_squared(halfway);
    float density = ggx_d(alpha, wm) * ggx_masking_over_cosine(alpha, wo) * cos_o * jacobian;
    GlassSplit split = glass_split(glass, cos_o);
    float pmf = refraction_pmf(split);
    return refracted ? LobeValue(split.refracted * density, pmf * density)
                     : LobeValue(split.reflected * density, (1.0 - pmf) * density);
}

// Snell's law at a facet that does not reflect totally.
vec3 refraction_through(vec3 wm, vec3 wo, float eta) {
    float cos_o = dot(wo, wm);
    return normalize((cos_o - eta * refracted_cosine(cos_o, eta)) * wm - wo);
}

#endif
