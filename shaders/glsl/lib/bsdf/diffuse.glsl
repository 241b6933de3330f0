// Lambertian scattering, around a normal in any space. It is diffuse transmission too, around the
// opposite normal.
#ifndef DIFFUSE_GLSL
#define DIFFUSE_GLSL

#include "lib/math.glsl"

float diffuse_pdf_solid(vec3 normal, vec3 wi) { return max(dot(normal, wi), 0.0) * INV_PI; }

vec3 diffuse_eval(vec3 albedo, vec3 normal, vec3 wi) {
    return albedo * diffuse_pdf_solid(normal, wi);
}

// Shirley and Chiu's concentric map (1997), which keeps the strata of the square compact.
vec2 disc_sample(vec2 u) {
    vec2 p = 2.0 * u - 1.0;
    bool is_wide = abs(p.x) > abs(p.y);
    vec2 turned = is_wide ? p : p.yx;
    float angle = 0.25 * PI * turned.y / (turned.x == 0.0 ? 1.0 : turned.x);
    vec2 point = turned.x * vec2(cos(angle), sin(angle));
    return is_wide ? point : point.yx;
}

// Malley's method: a uniform point on the disc, lifted to the hemisphere. The rim stays above the horizon.
vec3 diffuse_sample(vec3 normal, vec2 u) {
    vec2 point = disc_sample(u);
    return basis_around(normal) * vec3(point, sqrt(max(1.0 - dot(point, point), 1.0 - BELOW_ONE)));
}

// The share of the lobe that lies on the side of a plane toward which `plane_normal` points.
float diffuse_share_above(vec3 normal, vec3 plane_normal) {
    return 0.5 + 0.5 * dot(normal, plane_normal);
}

#endif
