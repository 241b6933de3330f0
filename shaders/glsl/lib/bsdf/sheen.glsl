// KHR_materials_sheen: the "Charlie" microfibre lobe (Conty and Kulla 2017).
#ifndef SHEEN_GLSL
#define SHEEN_GLSL

#include "lib/bsdf/lobe.glsl"
#include "lib/math.glsl"

// Below this the lobe is a sliver on the horizon, too thin to sample or to tabulate.
const float MIN_SHEEN_ROUGHNESS = 0.07;

// The paper's fit, with the coefficients that the extension gives.
float sheen_log_lambda(float alpha, float x) {
    float t = square(1.0 - alpha);
    float power = pow(max(x, 1e-12), mix(0.19823, 0.16801, t)); // pow(0, y) is not portable
    return mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * power)
         + mix(-1.97760, -1.27393, t) * x + mix(-4.32054, -4.85967, t);
}

float sheen_lambda(float alpha, float cos_theta) {
    float near_end = sheen_log_lambda(alpha, min(cos_theta, 1.0 - cos_theta));
    return exp(cos_theta < 0.5 ? near_end : 2.0 * sheen_log_lambda(alpha, 0.5) - near_end);
}

LobeValue sheen_eval(vec3 tint, float alpha, vec3 wo, vec3 wi) {
    if (wi.z <= 0.0) return NO_VALUE;
    vec3 wm = normalize(wo + wi);
    float d = (2.0 + 1.0 / alpha) * pow(max(dot(wm.xy, wm.xy), 1e-12), 0.5 / alpha) / TAU;
    float g = 1.0 / (1.0 + sheen_lambda(alpha, wo.z) + sheen_lambda(alpha, wi.z));
    return LobeValue(tint * (d * g / (4.0 * wo.z)), 1.0 / TAU);
}

// Uniform on the hemisphere, which the paper found better than sampling its distribution.
vec3 sheen_sample(vec2 u) {
    float phi = TAU * u.x;
    float z = 1.0 - u.y;
    return vec3(safe_sqrt(1.0 - z * z) * vec2(cos(phi), sin(phi)), z);
}

#endif
