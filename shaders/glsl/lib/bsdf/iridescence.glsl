// KHR_materials_iridescence: thin-film interference (Belcour and Barla 2017), in the form that
// the extension gives.
#ifndef IRIDESCENCE_GLSL
#define IRIDESCENCE_GLSL

#include "lib/bsdf/fresnel.glsl"

// The Fourier transform of the eye's response, in Rec. 709, at a path difference in nanometres.
// It is a sum of four Gaussians: one each for X, Y and Z, and a second one for X.
vec3 interference_color(float path_difference) {
    const vec4 AMPLITUDE = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14) / 1.0685e-7;
    const vec4 CENTER = vec4(1.6810e6, 1.7953e6, 2.2084e6, 2.2399e6);
    const vec4 VARIANCE = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const mat3 REC709_FROM_XYZ = mat3(3.2404542, -0.9692660, 0.0556434,
                                      -1.5371385, 1.8760108, -0.2040259,
                                      -0.4985314, 0.0415560, 1.0572252);
    float phase = TAU * 1e-9 * path_difference;
    vec4 terms = AMPLITUDE * sqrt(TAU * VARIANCE) * cos(CENTER * phase)
               * exp(-square(phase) * VARIANCE);
    return REC709_FROM_XYZ * vec3(terms.x + terms.w, terms.yz);
}

// What a film does to light at one angle, whatever lies under it.
struct ThinFilm {
    float ior;
    float cos_inside;
    float top_reflectance;
    vec3 first_order; // The interference colours of one and of two round trips
    vec3 second_order;
};

ThinFilm thin_film(float ior, float thickness_nm, float cos_theta) {
    // A film that thins to nothing must leave the bare surface.
    ior = mix(1.0, max(ior, 1.0), smoothstep(0.0, 0.03, thickness_nm));
    float cos_inside = refracted_cosine(cos_theta, ior);
    float path_difference = 2.0 * ior * thickness_nm * cos_inside;
    float top = ior > 1.0 ? mix(f0_from_eta(ior), 1.0, schlick_weight(cos_theta)) : 0.0;
    return ThinFilm(ior, cos_inside, top, interference_color(path_difference),
                    interference_color(2.0 * path_difference));
}

// The Airy sum to second order, over a base that reflects `base_f0` when bare.
vec3 thin_film_reflectance(ThinFilm film, vec3 base_f0) {
    vec3 root = sqrt(min(base_f0, 0.9999));
    vec3 base_ior = (1.0 + root) / (1.0 - root);
    vec3 amplitude = (base_ior - film.ior) / (base_ior + film.ior);
    vec3 bottom = mix(amplitude * amplitude, vec3(1.0), schlick_weight(film.cos_inside));
    float passed = 1.0 - film.top_reflectance;
    vec3 round_trip = min(film.top_reflectance * bottom, 0.9999);
    vec3 returned = square(passed) * bottom / (1.0 - round_trip);
    // The phase shifts are 0 or pi, so they only set the sign of each round trip.
    vec3 ratio = -sign(amplitude) * sqrt(round_trip);
    vec3 waves = 2.0 * (returned - passed) * ratio * (film.first_order + ratio * film.second_order);
    return clamp(film.top_reflectance + returned + waves, 0.0, 1.0);
}

#endif
