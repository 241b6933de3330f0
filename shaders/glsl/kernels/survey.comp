// Reads brightness and noise at pixels spread over the film, one from each of `count` equal runs.

#include <shared/PixelReading.glsl>
#include "lib/display/exposure.glsl"
#include "lib/display/tone_map.glsl"

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform Push { DisplayPass pass; };
layout(scalar) writeonly buffer Readings { PixelReading readings[]; };

uint surveyed_pixel(uint run) {
    uint64_t pixels = pass.size.x * pass.size.y;
    uint start = uint(run * pixels / pass.count), end = uint((run + 1) * pixels / pass.count);
    // Golden-ratio steps keep the pixels from lining up in columns.
    return start + ((run * 0x9e3779b9u) >> 16) % (end - start);
}

// How far one standard error of the mean moves the displayed value.
float displayed_noise(FilmPixel mean) {
    float variance = mean.luminance_squared - square(luminance(mean.radiance));
    float error = safe_sqrt(variance / max(pass.samples - 1.0, 1.0)) * pass.lit_gain;
    float level = luminance(exposed_radiance(pass, mean));
    float above = display_color(vec3(level + error), pass.tone_map).g;
    float below = display_color(vec3(level - error), pass.tone_map).g;
    return is_finite(vec3(error)) ? 0.5 * (above - below) : 0.0;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= pass.count) return;
    FilmPixel mean = film_mean(pass, surveyed_pixel(index));
    // Negative for the backdrop, which tells it from a surface that no light has reached yet.
    float brightness = mean.coverage > 0.0 ? max_component(lit_radiance(mean)) : -1.0;
    readings[index] = PixelReading(brightness, displayed_noise(mean));
}
