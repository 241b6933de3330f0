// Chooses a point at which a ray samples a light in passing, whether or not it scatters there.
//
// Few rays scatter in thin haze, and fewer still near a lamp. So half of these points are spread
// evenly, and half by the angle that a local light sees (Kulla and Fajardo 2012, "Importance
// sampling techniques for path tracing in participating media").
#ifndef VOLUMES_PASSING_GLSL
#define VOLUMES_PASSING_GLSL

#include "lib/geometry/tables.glsl"
#include "lib/lights/local.glsl"

// As a share of the way to the light: keeps the angles apart when it is on the ray's line.
const float LEAST_MISS = 1e-4;
// A light that sees the ray under a smaller angle lights it evenly enough.
const float LEAST_ANGLE = 0.01;

struct Passing {
    vec2 range;       // Of t
    float even_share;
    float t_nearest;  // To the light
    float miss;       // Its distance from there
    vec2 angles;      // Of the range's ends, from there
};

Passing plan_passing(Ray ray, vec2 u, uint random_bits) {
    Passing plan = Passing(vec2(ray.t_min, ray.t_max), 1.0, 0.0, 1.0, vec2(0.0, 1.0));
    if (HAS_LOCAL_LIGHTS == 0) return plan;
    float t = mix(ray.t_min, ray.t_max, u.y);
    Receiver receiver = Receiver(ray.origin + t * ray.direction, vec3(0.0));
    IncidentLight light = sample_local_light(receiver, vec2(u.x, 0.5), random_bits);
    float t_nearest = t + light.distance * dot(light.direction, ray.direction);
    float miss = light.distance * length(cross(light.direction, ray.direction));
    miss = max(miss, LEAST_MISS * abs(t_nearest) + 1e-12);
    vec2 angles = atan((plan.range - t_nearest) / miss);
    bool is_near = light.distance > 0.0 && angles.y - angles.x > LEAST_ANGLE;
    return is_near ? Passing(plan.range, 0.5, t_nearest, miss, angles) : plan;
}

float passing_sample(Passing plan, float u) {
    if (u < plan.even_share) return mix(plan.range.x, plan.range.y, u / plan.even_share);
    float angle = mix(plan.angles.x, plan.angles.y, (u - plan.even_share) / (1.0 - plan.even_share));
    return clamp(plan.t_nearest + plan.miss * tan(angle), plan.range.x, plan.range.y);
}

// Per metre.
float passing_pdf(Passing plan, float t) {
    float by_angle = plan.miss / ((plan.angles.y - plan.angles.x) * (square(plan.miss) + square(t - plan.t_nearest)));
    return mix(by_angle, 1.0 / (plan.range.y - plan.range.x), plan.even_share);
}

#endif
