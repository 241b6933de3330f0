// The terms of classic lighting, for illuminate(). Each is radiance toward the viewer, in the same
// units as the path tracer's.
#ifndef STD_LIGHTING_GLSL
#define STD_LIGHTING_GLSL

#include "lib/math.glsl"
#include "std/state.glsl"

// Reflectance at normal incidence: a metal's colour, or a dielectric's few per cent.
vec3 std_specular_color(Surface m) {
    vec3 dielectric = min(f0_from_eta(m.ior) * m.specular_color, 1.0) * m.specular;
    return mix(dielectric, m.base_color, m.metallic);
}

// Lambert's law.
vec3 diffuse(State s, Surface m, LightSample l) {
    float cosine = max(dot(m.normal, l.direction), 0.0);
    return m.base_color * (1.0 - m.metallic) * INV_PI * cosine * l.illuminance;
}

// Blinn-Phong, scaled so that its energy hardly depends on the gloss. The exponent matches the
// width of a microfacet lobe of the same roughness (Walter et al. 2007, section 5.2).
vec3 specular(State s, Surface m, LightSample l) {
    const float MIN_ROUGHNESS = 0.1; // A smaller highlight of a point light would fall between pixels
    float exponent = 2.0 / square(square(max(m.roughness, MIN_ROUGHNESS))) - 2.0;
    vec3 halfway = normalize_or(l.direction - s.direction, m.normal);
    float highlight = pow(clamp(dot(m.normal, halfway), 1e-6, 1.0), exponent);
    float cosine = max(dot(m.normal, l.direction), 0.0);
    return std_specular_color(m) * (exponent + 8.0) / (8.0 * PI) * highlight * cosine * l.illuminance;
}

// The environment's light, dimmed by the occlusion map. It does not depend on any one light.
vec3 ambient(State s, Surface m) { return m.base_color * m.occlusion * s.ambient_radiance; }

#endif
