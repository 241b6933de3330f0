// Reads brightness and noise at pixels spread over the film, one from each of `count` equal runs.

#include <shared/PixelReading.glsl>
#include "lib/display/noise.glsl"

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform Push { DisplayPass pass; };
layout(scalar) writeonly buffer Readings { PixelReading readings[]; };

uint surveyed_pixel(uint run) {
    uint64_t pixels = pass.size.x * pass.size.y;
    uint start = uint(run * pixels / pass.count), end = uint((run + 1) * pixels / pass.count);
    // Golden-ratio steps keep the pixels from lining up in columns.
    return start + ((run * 0x9e3779b9u) >> 16) % (end - start);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= pass.count) return;
    uint pixel = surveyed_pixel(index);
    FilmPixel mean = film_mean(pass, pixel);
    // Negative for the backdrop, which tells it from a surface that no light has reached yet.
    // The ground's shadow has alpha too, and is backdrop all the same.
    float brightest = max_component(lit_radiance(mean));
    float brightness = mean.coverage > (brightest > 0.0 ? 0.0 : 0.5) ? brightest : -1.0;
    readings[index] = PixelReading(brightness, displayed_noise(pass, mean, film_samples(pass, pixel)));
}
