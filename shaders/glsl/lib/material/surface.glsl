// A material at one point, with its textures applied.
#ifndef SURFACE_GLSL
#define SURFACE_GLSL

#include "lib/bsdf/fresnel.glsl"

// Fields mean what glTF and its extensions say. Colours are linear, directions are unit vectors
// in world space, and normals are on the viewer's side.
struct Surface {
    vec3 base_color;
    float metallic;
    float roughness;
    vec3 normal;
    vec3 emission; // Radiance under the clear coat: see surface_emission()
    float occlusion;
    float ior;
    float specular;
    vec3 specular_color;
    float transmission;
    float thickness; // Above 0, a surface that transmits bounds a solid
    vec3 attenuation_color; // This and the distance are read-only: they belong to the whole solid
    float attenuation_distance;
    float dispersion;
    float diffuse_transmission;
    vec3 diffuse_transmission_color;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal;
    vec3 sheen_color;
    float sheen_roughness;
    float anisotropy;
    vec3 anisotropy_direction; // Along which the surface is rougher
    float iridescence;
    float iridescence_ior;
    float iridescence_thickness; // In nanometres
};

// The clear coat has an IOR of 1.5.
const Reflectance CLEARCOAT_REFLECTANCE = Reflectance(vec3(0.04), vec3(1.0));

// The radiance that gets out through the clear coat toward `wo`.
vec3 surface_emission(Surface m, vec3 wo) {
    if (HAS_CLEARCOAT == 0) return m.emission;
    vec3 reflected = schlick(CLEARCOAT_REFLECTANCE, abs(dot(wo, m.clearcoat_normal)));
    return m.emission * (1.0 - m.clearcoat * reflected);
}

#endif
