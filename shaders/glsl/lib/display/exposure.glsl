// Reads the film's sums as exposed radiance.
#ifndef EXPOSURE_GLSL
#define EXPOSURE_GLSL

#include <shared/DisplayPass.glsl>
#include <shared/FilmPixel.glsl>
#include "lib/math.glsl"

// By address, since a large film is more than a storage block can hold.
layout(buffer_reference, scalar, buffer_reference_align = 16) readonly buffer FilmSum { FilmPixel sum; };
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer FilmCount { float count; };

// At least 1.
float film_samples(DisplayPass pass, uint pixel) {
    return pass.has_counts != 0u ? max(FilmCount(pass.counts + uint64_t(pixel) * 4).count, 1.0) : 1.0;
}

// The means over a pixel's samples. A pixel that is not finite is black.
FilmPixel film_mean(DisplayPass pass, uint pixel) {
    FilmPixel mean = FilmSum(pass.film + uint64_t(pixel) * pass.pixel_bytes).sum;
    float samples = film_samples(pass, pixel);
    mean.radiance = is_finite(mean.radiance) ? mean.radiance / samples : vec3(0.0);
    mean.unlit = is_finite(mean.unlit) ? mean.unlit / samples : vec3(0.0);
    mean.luminance_squared /= samples;
    mean.coverage /= samples;
    return mean;
}

// Of the mean of alphas from 0 to 1, which vary most if each is either. Stratified samples resolve an
// edge as samples^-1.5 (Mitchell 1996), and a soft shadow little faster than independent ones.
float alpha_variance(float alpha, float samples) { return max(alpha * (1.0 - alpha), 0.0) * pow(samples, -1.15); }

vec3 lit_radiance(FilmPixel mean) { return max(mean.radiance - mean.unlit, 0.0); }

// For the pixel's `unlit` share, which is unlit colours or the backdrop.
float unlit_gain(DisplayPass pass, FilmPixel mean) {
    const float COVERED = 0.9999; // 1, less what a division may lose
    return mean.coverage >= COVERED ? pass.unlit_gain : pass.backdrop_gain;
}

vec3 exposed_radiance(DisplayPass pass, FilmPixel mean) {
    return lit_radiance(mean) * pass.lit_gain + mean.unlit * unlit_gain(pass, mean);
}

#endif
