// Curves from exposed radiance to the light of a display. Both are linear Rec. 709.
#ifndef TONE_MAP_GLSL
#define TONE_MAP_GLSL

#include <shared/DisplayPass.glsl>
#include "lib/math.glsl"

// Khronos PBR Neutral (Lalish 2024), in the terms of its specification.
vec3 tone_map_neutral(vec3 rgb) {
    const float F90 = 0.04;       // The Fresnel reflection that is taken off a dielectric
    const float KNEE = 0.8 - F90; // Where compression starts
    const float DESATURATION = 0.15;
    float least = min_component(rgb);
    rgb -= least < 2.0 * F90 ? least - square(least) / (4.0 * F90) : F90;
    float peak = max_component(rgb);
    if (peak <= KNEE) return rgb;
    float new_peak = 1.0 - square(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float saturation = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
    return new_peak * mix(vec3(1.0), rgb / peak, saturation);
}

// Sobotka's AgX, with the polynomial that Wrensch (2023) fitted to its sigmoid.
vec3 tone_map_agx(vec3 rgb) {
    const mat3 AGX_FROM_REC709 = mat3(0.8424791, 0.0423282, 0.0423757,
                                      0.0784336, 0.8784686, 0.0784336,
                                      0.0792237, 0.0791661, 0.8791430);
    const float STOPS_BELOW_GREY = 10.0, STOPS = 16.5;
    vec3 stops = log2(max(AGX_FROM_REC709 * rgb, 1e-10) / 0.18);
    vec3 x = clamp((stops + STOPS_BELOW_GREY) / STOPS, 0.0, 1.0);
    vec3 y = -0.00232 + x * (0.1191 + x * (0.4298 + x * (-6.868 + x * (31.96 + x * (-40.14 + x * 15.5)))));
    return pow(max(inverse(AGX_FROM_REC709) * y, 1e-10), vec3(2.2));
}

// Hill's fit (2016) to the ACES 1.0 reference rendering and sRGB output transforms.
vec3 tone_map_aces(vec3 rgb) {
    const mat3 AP1_FROM_REC709 = mat3(0.59719, 0.07600, 0.02840,
                                      0.35458, 0.90834, 0.13383,
                                      0.04823, 0.01566, 0.83777);
    const mat3 REC709_FROM_AP1 = mat3(1.60475, -0.10208, -0.00327,
                                      -0.53108, 1.10813, -0.07276,
                                      -0.07367, -0.00605, 1.07602);
    // The fit is dark: this gain, as in the Khronos sample viewer, keeps mid-grey near its place.
    const float GAIN = 1.0 / 0.6;
    vec3 x = AP1_FROM_REC709 * rgb * GAIN;
    return REC709_FROM_AP1 * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
}

// Reinhard et al. 2002, eq. 3, in each channel.
vec3 tone_map_reinhard(vec3 rgb) { return rgb / (1.0 + rgb); }

// IEC 61966-2-1.
vec3 encode_srgb(vec3 light) {
    vec3 curve = 1.055 * pow(max(light, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * light, lessThan(light, vec3(0.0031308)));
}

// From 0 to 1.
vec3 display_light(vec3 exposed, uint tone_map) {
    const float BRIGHTEST = 1e9; // White under every curve, and small enough to be squared
    vec3 rgb = clamp(exposed, 0.0, BRIGHTEST);
    switch (tone_map) {
    case TONE_MAP_NEUTRAL: rgb = tone_map_neutral(rgb); break;
    case TONE_MAP_AGX: rgb = tone_map_agx(rgb); break;
    case TONE_MAP_ACES: rgb = tone_map_aces(rgb); break;
    case TONE_MAP_REINHARD: rgb = tone_map_reinhard(rgb); break;
    }
    return clamp(rgb, 0.0, 1.0);
}

vec3 encode_for_display(vec3 light, uint tone_map) { return tone_map == TONE_MAP_RAW ? light : encode_srgb(light); }

// sRGB values from 0 to 1.
vec3 display_color(vec3 exposed, uint tone_map) { return encode_for_display(display_light(exposed, tone_map), tone_map); }

#endif
