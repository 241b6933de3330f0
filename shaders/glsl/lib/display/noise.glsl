// How noisy a pixel looks.
#ifndef DISPLAY_NOISE_GLSL
#define DISPLAY_NOISE_GLSL

#include "lib/display/exposure.glsl"
#include "lib/display/tone_map.glsl"

// How far one standard error of the mean moves the displayed value, on a scale of 0 to 1.
float displayed_noise(DisplayPass pass, FilmPixel mean, float samples) {
    float variance = mean.luminance_squared - square(luminance(mean.radiance));
    float error = safe_sqrt(variance / max(samples - 1.0, 1.0)) * pass.lit_gain;
    float level = luminance(exposed_radiance(pass, mean));
    float above = display_color(vec3(level + error), pass.tone_map).g;
    float below = display_color(vec3(level - error), pass.tone_map).g;
    float of_light = is_finite(vec3(error)) ? 0.5 * (above - below) : 0.0;
    if (pass.backdrop_kind == BACKDROP_ENVIRONMENT) return of_light;
    return sqrt(square(of_light) + alpha_variance(mean.coverage, samples));
}

#endif
