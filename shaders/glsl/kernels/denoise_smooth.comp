// One level of an edge-avoiding a-trous wavelet filter (Dammertz et al. 2010) that is steered by
// variance (Schied et al. 2017). Unlike theirs, a weight depends alike on both of its pixels, so a
// firefly gives away the light that it loses.

#include "lib/denoise/features.glsl"
#include "lib/denoise/layers.glsl"

// A weight falls by e where the squared difference in light is this many times its variance.
const float LIGHT_TOLERANCE = 4.0;
const float CHROMA_SHARE = 0.5;
// The same for the squared difference of two normals; more where they vary within their pixels.
const float NORMAL_TOLERANCE = 0.03;
const float NORMAL_SPREAD_TOLERANCE = 0.2;
// The same for the relative difference in depth that the slope does not explain.
const float DEPTH_TOLERANCE = 0.02;
// And for the squared difference in clarity, and in modulation relative to its sum. No modulation is
// exact, so without the last, light would creep from bright paint into dark.
const float CLARITY_TOLERANCE = 0.1;
const float MODULATION_TOLERANCE = 0.06;
// A pixel with few like neighbours does not stretch their weights by more than its inverse.
const float LEAST_TOTAL_WEIGHT = 0.25;
// From the second level on, taps share samples, and their variance falls less than if they did not.
const float OVERLAP = 1.3;

struct Tap {
    vec4 light;
    float weight; // For its surface, whatever its light
};

float light_weight(vec4 a, vec4 b) {
    vec3 difference = a.rgb - b.rgb;
    float brightness = luminance(difference);
    float squared = square(brightness) + CHROMA_SHARE * length_squared(difference - brightness) / 3.0;
    return exp(-squared / (LIGHT_TOLERANCE * (a.w + b.w) + 1e-30));
}

// The most by which unlike surfaces keep their light apart. There is a limit, so that a cliff behind
// thick fog can be forgiven. In a small draft of one sample hardly two pixels are alike, and light that
// few paths find would stay in blots.
float farthest_apart(uint pixel) {
    const float FARTHEST = 16.0;
    const float DRAFT_SIDE = 72.0; // The limit is 1 here, and grows with the side
    if (film_samples(pass.film, pixel) > 1.0) return FARTHEST;
    return min(sqrt(float(pass.film.size.x * pass.film.size.y)) / DRAFT_SIDE, FARTHEST);
}

float surface_weight(Features a, Features b, vec2 offset, float farthest) {
    float spread = max(2.0 - length_squared(a.normal) - length_squared(b.normal), 0.0);
    float turn = length_squared(a.normal - b.normal) / (NORMAL_TOLERANCE + NORMAL_SPREAD_TOLERANCE * spread);
    float rise = 0.5 * dot(a.slope + b.slope, offset);
    float gap = square(b.log_depth - a.log_depth - rise) / (square(DEPTH_TOLERANCE) + square(rise));
    float contrast = square((a.modulation - b.modulation) / (a.modulation + b.modulation)) / MODULATION_TOLERANCE;
    float veil = square(a.clarity - b.clarity) / CLARITY_TOLERANCE;
    return exp(-min(turn + gap + contrast, farthest) * square(a.clarity * b.clarity) - veil);
}

Tap tap_at(Features here, ivec2 coord, ivec2 offset, float farthest) {
    int pixel = tap_index(coord + offset);
    Features there = features_at(pixel);
    // Light counts by how much of it shows, which makes the exchange of radiance even.
    float share = 2.0 * there.modulation / (here.modulation + there.modulation);
    return Tap(source_at(pixel), share * surface_weight(here, there, vec2(offset), farthest));
}

// Opposite taps also count where their mean is like the centre, or ramps would turn into terraces.
vec2 pair_weights(vec4 own, Tap a, Tap b) {
    vec4 middle = (a.light + b.light) * vec4(0.5, 0.5, 0.5, 0.25);
    vec2 apart = vec2(a.weight * light_weight(own, a.light), b.weight * light_weight(own, b.light));
    return max(apart, min(a.weight, b.weight) * light_weight(own, middle));
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    ivec2 coord = coord_of(pixel);
    vec4 own = source_at(int(pixel));
    Features here = features_at(int(pixel));
    float farthest = farthest_apart(pixel);
    vec3 change = vec3(0.0);
    float others = 0.0, variance = 0.0;
    for (int pair = 0; pair < 12; pair++) {
        ivec2 tap = ivec2(pair % 5, pair / 5) - 2, offset = tap * int(pass.stride);
        Tap a = tap_at(here, coord, offset, farthest), b = tap_at(here, coord, -offset, farthest);
        vec2 weights = spline_weight(tap.x) * spline_weight(tap.y) * pair_weights(own, a, b);
        change += weights.x * (a.light.rgb - own.rgb) + weights.y * (b.light.rgb - own.rgb);
        variance += dot(weights * weights, vec2(a.light.w, b.light.w));
        others += weights.x + weights.y;
    }
    float scale = 1.0 / max(others + square(spline_weight(0)), LEAST_TOTAL_WEIGHT);
    variance = variance * square(scale) + own.w * square(1.0 - others * scale);
    store_layer(pixel, vec4(own.rgb + change * scale, OVERLAP * variance));
}
