// Reads the film's guides.
#ifndef DISPLAY_GUIDES_GLSL
#define DISPLAY_GUIDES_GLSL

#include <shared/GuidePixel.glsl>

uniform usamplerBuffer guides;

// The weighted means. `depth` is that of the samples which met a surface, and `surface_weight` their
// share. `weight` and `scattered_squared` stay sums.
GuidePixel guide_mean(int pixel) {
    const float TINY = 1e-30;
    GuidePixel guide = fetch_GuidePixel(guides, uint(pixel));
    float scale = 1.0 / max(guide.weight, TINY);
    guide.depth /= max(guide.surface_weight, TINY);
    guide.albedo *= scale;
    guide.normal_world *= scale;
    guide.direct *= scale;
    guide.surface_weight *= scale;
    guide.escaped_albedo *= scale;
    guide.albedo_squared *= scale;
    guide.direct_squared *= scale;
    return guide;
}

#endif
