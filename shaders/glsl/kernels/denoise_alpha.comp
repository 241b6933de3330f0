// One level of an a-trous filter on alpha, where that is noisy: in the ground's shadow, in volumes, in
// glass and in blended surfaces. A silhouette keeps its shape, and only what lies behind it is smoothed.
//
// A layer holds the noisy alpha, its variance, the pixel's kind, and the silhouette's share of it.

#include "lib/denoise/layers.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer FinishedEntry { FilmPixel pixel; };

// No surface, glass, a surface that is partly cut away, the silhouette of an opaque one, and all else.
const float OPEN = 0.0, GLAZED = 1.0, VEILED = 2.0, OUTLINE = 3.0, FIRM = 4.0;
// A weight falls by e where the squared difference is this many times its variance.
const float TOLERANCE = 8.0;
// Taps share samples, and their variance falls less than if they did not.
const float OVERLAP = 1.3;
// What a silhouette's own view of the background counts, beside that of an open pixel.
const float OUTLINE_SHARE = 0.1;

// Its alpha, and its kind as far as one pixel tells.
vec2 look_at(int pixel) {
    const float WHOLE = 0.999;
    float alpha = film_mean(pass.film, uint(pixel)).coverage;
    float surface = guide_mean(pixel).surface_weight;
    return vec2(alpha, surface < 1.0 - WHOLE ? OPEN : surface < WHOLE ? VEILED : alpha < WHOLE ? GLAZED : FIRM);
}

// `around` is the alpha of the open pixels beside it.
vec4 measure_silhouette(uint pixel, float alpha, float around) {
    GuidePixel guide = guide_mean(int(pixel));
    if (guide.escaped_albedo > 0.0) return vec4(alpha, 0.0, FIRM, 0.0);
    float covered = min(guide.surface_weight, alpha), open = 1.0 - covered;
    // The few samples that pass it are not stratified among themselves.
    float variance = around * (1.0 - around) / (open * film_samples(pass.film, pixel));
    return vec4((alpha - covered) / open, max(variance, 0.0), OUTLINE, covered);
}

vec4 measure(uint pixel) {
    const float WIDER_THAN_EDGE = 8.0; // Of nine pixels
    vec2 own = look_at(int(pixel)), alike = vec2(0.0), open = vec2(0.0);
    for (int tap = 0; tap < 9; tap++) {
        vec2 other = look_at(tap_index(coord_of(pixel) + ivec2(tap % 3, tap / 3) - 1));
        if (other.y == own.y) alike += vec2(other.x, 1.0);
        if (other.y == OPEN) open += vec2(other.x, 1.0);
    }
    if (own.y == VEILED && alike.y < WIDER_THAN_EDGE) {
        return measure_silhouette(pixel, own.x, open.y > 0.0 ? open.x / open.y : own.x);
    }
    // A pixel whose few samples all agree is no surer than its neighbours.
    float samples = film_samples(pass.film, pixel);
    float variance = max(alpha_variance(alike.x / alike.y, samples), alpha_variance(own.x, samples));
    return vec4(own.x, variance, own.y, 0.0);
}

vec4 smoothed(uint pixel) {
    vec4 own = source_at(int(pixel));
    if (own.z == FIRM) return own;
    // A silhouette follows its nearest open pixels. Far ones lie all on one side, and would give it a halo.
    float kind = own.z == OUTLINE ? OPEN : own.z;
    int stride = own.z == OUTLINE ? 1 : int(pass.stride);
    vec3 sums = vec3(0.0); // Of differences, variances and weights
    for (int y = -2; y <= 2; y++) {
        [[unroll]] for (int x = -2; x <= 2; x++) {
            vec4 other = source_at(tap_index(coord_of(pixel) + ivec2(x, y) * stride));
            float apart = square(other.x - own.x) / (TOLERANCE * (own.y + other.y) + 1e-30);
            float share = other.z == kind ? 1.0 : x == 0 && y == 0 ? OUTLINE_SHARE : 0.0;
            float weight = share * spline_weight(x) * spline_weight(y) * exp(-apart);
            sums += weight * vec3(other.x - own.x, weight * other.y, 1.0);
        }
    }
    return vec4(own.x + sums.x / sums.z, OVERLAP * sums.y / square(sums.z), own.zw);
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    vec4 value = pass.stride == 0u ? measure(pixel) : smoothed(pixel);
    store_layer(pixel, value);
    FinishedEntry(pass.picture + uint64_t(pixel) * pass.film.pixel_bytes).pixel.coverage = mix(value.x, 1.0, value.w);
}
