// One level of an a-trous filter on alpha, where that is noisy: in the ground's shadow, in volumes, in
// glass and in blended surfaces. A silhouette is left as it is.
//
// A layer holds alpha, its variance, and the pixel's kind.

#include "lib/denoise/layers.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer FinishedEntry { FilmPixel pixel; };

// No surface, glass, a surface that is partly cut away, and one that is opaque or a silhouette.
const float OPEN = 0.0, GLAZED = 1.0, VEILED = 2.0, FIRM = 3.0;
// A weight falls by e where the squared difference is this many times its variance.
const float TOLERANCE = 8.0;
// Taps share samples, and their variance falls less than if they did not.
const float OVERLAP = 1.3;

// Its alpha, and its kind as far as one pixel tells.
vec2 look_at(int pixel) {
    const float WHOLE = 0.999;
    float alpha = film_mean(pass.film, uint(pixel)).coverage;
    float surface = guide_mean(pixel).surface_weight;
    return vec2(alpha, surface < 1.0 - WHOLE ? OPEN : surface < WHOLE ? VEILED : alpha < WHOLE ? GLAZED : FIRM);
}

vec4 measure(uint pixel) {
    const float WIDER_THAN_EDGE = 8.0; // Of nine pixels
    vec2 own = look_at(int(pixel)), alike = vec2(0.0);
    for (int tap = 0; tap < 9; tap++) {
        vec2 other = look_at(tap_index(coord_of(pixel) + ivec2(tap % 3, tap / 3) - 1));
        if (other.y == own.y) alike += vec2(other.x, 1.0);
    }
    // A pixel whose few samples all agree is no surer than its neighbours.
    float samples = film_samples(pass.film, pixel);
    float variance = max(alpha_variance(alike.x / alike.y, samples), alpha_variance(own.x, samples));
    return vec4(own.x, variance, own.y == VEILED && alike.y < WIDER_THAN_EDGE ? FIRM : own.y, 0.0);
}

vec4 smoothed(uint pixel) {
    vec4 own = source_at(int(pixel));
    vec3 sums = vec3(0.0); // Of differences, variances and weights
    for (int y = -2; y <= 2; y++) {
        [[unroll]] for (int x = -2; x <= 2; x++) {
            vec4 other = source_at(tap_index(coord_of(pixel) + ivec2(x, y) * int(pass.stride)));
            float apart = square(other.x - own.x) / (TOLERANCE * (own.y + other.y) + 1e-30);
            float weight = other.z == own.z ? spline_weight(x) * spline_weight(y) * exp(-apart) : 0.0;
            sums += weight * vec3(other.x - own.x, weight * other.y, 1.0);
        }
    }
    return own.z == FIRM ? own : vec4(own.x + sums.x / sums.z, OVERLAP * sums.y / square(sums.z), own.zw);
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    vec4 value = pass.stride == 0u ? measure(pixel) : smoothed(pixel);
    store_layer(pixel, value);
    FinishedEntry(pass.picture + uint64_t(pixel) * pass.film.pixel_bytes).pixel.coverage = value.x;
}
