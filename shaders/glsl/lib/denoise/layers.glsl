// The denoiser sees a pixel as `direct + modulation * light`. The first two come from the guides and
// hold the detail: emitters, the backdrop, textures. The third holds the noise, and is smoothed.
#ifndef DENOISE_LAYERS_GLSL
#define DENOISE_LAYERS_GLSL

#include "lib/display/guides.glsl"
#include "lib/display/sweep.glsl"

// What the sweep before this one stored. From the split on, a colour and its luminance's variance.
uniform usamplerBuffer source;

vec4 source_at(int pixel) { return uintBitsToFloat(texelFetch(source, pixel)); }

// Past the picture's edges it is mirrored, which keeps a symmetric filter's sum.
int tap_index(ivec2 coord) {
    ivec2 size = ivec2(pass.film.size);
    coord = max(coord, -1 - coord);
    return index_of(min(coord, 2 * size - 1 - coord));
}

// The cubic B-spline's five taps, for offsets from -2 to 2.
float spline_weight(int offset) { return offset == 0 ? 0.375 : abs(offset) == 1 ? 0.25 : 0.0625; }

// What the guides say that light is multiplied by.
vec3 guided_modulation(GuidePixel guide) {
    const float GLOSS = 0.05; // Even black reflects, and that light shows no texture
    const float LEAST = 1.0 / 256.0;
    float landed = 1.0 - min(guide.escaped_albedo / max(luminance(guide.albedo), 1e-20), 1.0);
    return guide.albedo * landed + GLOSS * guide.surface_weight + LEAST;
}

// The factor that exposes the pixel's direct light, of which a share may be unlit.
float direct_gain(GuidePixel guide, FilmPixel mean, float samples) {
    float guided = luminance(guide.direct) * guide.weight / samples;
    float unlit = clamp(luminance(mean.unlit) / max(guided, 1e-30), 0.0, 1.0);
    return mix(pass.film.lit_gain, unlit_gain(pass.film, mean), unlit);
}

#endif
