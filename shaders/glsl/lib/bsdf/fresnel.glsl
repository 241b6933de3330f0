// How much light a smooth interface reflects.
#ifndef FRESNEL_GLSL
#define FRESNEL_GLSL

#include "lib/math.glsl"

// Reflectance as a blend from normal to grazing incidence.
struct Reflectance {
    vec3 f0;
    vec3 f90;
};

// Schlick 1994: the share of f90 in that blend.
float schlick_weight(float cos_theta) {
    float x = clamp(1.0 - cos_theta, 0.0, 1.0);
    return square(square(x)) * x;
}

vec3 schlick(Reflectance reflectance, float cos_theta) {
    return mix(reflectance.f0, reflectance.f90, schlick_weight(cos_theta));
}

// At normal incidence. `eta` is the IOR beyond the interface over the IOR before it.
float f0_from_eta(float eta) { return square((eta - 1.0) / (eta + 1.0)); }

// Snell's law. 0 under total internal reflection.
float refracted_cosine(float cos_theta, float eta) {
    return safe_sqrt(square(eta) - 1.0 + square(cos_theta)) / eta;
}

// Fresnel's equations for unpolarised light.
float fresnel_dielectric(float cos_theta, float eta) {
    float cos_refracted = refracted_cosine(cos_theta, eta);
    if (cos_refracted == 0.0) return 1.0;
    float s = (cos_theta - eta * cos_refracted) / (cos_theta + eta * cos_refracted);
    float p = (eta * cos_theta - cos_refracted) / (eta * cos_theta + cos_refracted);
    return 0.5 * (square(s) + square(p));
}

#endif
