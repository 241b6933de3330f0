// Lambertian scattering, around a normal in any space. It is diffuse transmission too, around the
// opposite normal.
#ifndef DIFFUSE_GLSL
#define DIFFUSE_GLSL

#include "lib/math.glsl"

float diffuse_pdf_solid(vec3 normal, vec3 wi) { return max(dot(normal, wi), 0.0) * INV_PI; }

vec3 diffuse_eval(vec3 albedo, vec3 normal, vec3 wi) {
    return albedo * diffuse_pdf_solid(normal, wi);
}

// Malley's method: a uniform point on the disc, lifted to the hemisphere.
vec3 diffuse_sample(vec3 normal, vec2 u) {
    float phi = TAU * u.x;
    return basis_around(normal) * vec3(sqrt(u.y) * vec2(cos(phi), sin(phi)), sqrt(1.0 - u.y));
}

// The share of the lobe that lies on the side of a plane toward which `plane_normal` points.
float diffuse_share_above(vec3 normal, vec3 plane_normal) {
    return 0.5 + 0.5 * dot(normal, plane_normal);
}

#endif
