// Adds the wave's paths to the film's picture, and counts them.

#include <shared/FilmPixel.glsl>
#include "lib/film/outcome.glsl"

layout(scalar) buffer Counts { float counts[]; };

const int TEXELS = 2;

void terms_of(uint slot, out vec4 terms[TEXELS]) {
    Outcome path = outcome_of(slot);
    vec3 unlit = path.saw == SAW_LIT ? path.tint : path.radiance;
    as_texels(FilmPixel(path.radiance, square(luminance(path.radiance)), unlit, path.alpha), terms);
}

#include "lib/film/accumulate.glsl"

void main() {
    uint nth = gl_GlobalInvocationID.x;
    if (nth >= wave.pixel_count) return;
    accumulate(nth);
    counts[film_index(nth)] += float(1u << wave.log2_samples);
}
