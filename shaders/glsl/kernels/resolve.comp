// Adds the wave's paths to the film.

#include <shared/FilmPixel.glsl>
#include "lib/path/wave.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer FilmEntry { FilmPixel sums; };

uniform usamplerBuffer finished_paths;

const uint64_t FILM_PIXEL_BYTES = 32;

void main() {
    uvec2 pixel = wave_pixel(gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x >= wave.pixel_count || any(greaterThanEqual(pixel, view.size))) return;

    FilmEntry entry = FilmEntry(wave.film + FILM_PIXEL_BYTES * (pixel.y * view.size.x + pixel.x));
    FilmPixel sums = entry.sums;
    // One by one and in order, so that the sums do not depend on how samples fell into waves.
    uint slot = gl_GlobalInvocationID.x << wave.log2_samples;
    uint end = slot + (1u << wave.log2_samples);
    do {
        PathResult result = fetch_PathResult(finished_paths, slot);
        vec3 radiance = is_finite(result.radiance) ? result.radiance : vec3(0.0);
        sums.radiance += radiance;
        sums.luminance_squared += square(luminance(radiance));
        sums.unlit += result.saw == SAW_LIT ? vec3(0.0) : radiance;
        sums.coverage += float(result.saw != SAW_BACKDROP);
    } while (++slot < end);
    entry.sums = sums;
}
