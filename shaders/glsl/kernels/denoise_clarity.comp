// Measures how far each pixel's guides can be relied on, over a neighbourhood that grows with each
// sweep: the noise of that measure would come back when the picture is put together again.
//
// x is the share of samples that have a guide; volumes and glass take some away at random.
// y is the guides' own variance, and z how much they differ from pixel to pixel. Where z is no more
// than y, as it is out of focus, they hold noise and no detail.
// w is the mean modulation, which stands in for that of a pixel whose guides are of no use.

#include "lib/denoise/layers.glsl"

// What a difference in normals counts, beside a relative difference in colour.
const float NORMAL_SHARE = 0.1;
// Wider pools of y and z would let a sharp edge vouch for the blur around it.
const uint WIDEST_POOL = 4u;
// Stands for the modulation of a sample that has no guide, or met no surface.
const float UNGUIDED_MODULATION = 0.3;

float tent_weight(int tap) { return (tap % 3 == 1 ? 0.5 : 0.25) * (tap / 3 == 1 ? 0.5 : 0.25); }

int neighbour(uint pixel, int tap) {
    return tap_index(coord_of(pixel) + (ivec2(tap % 3, tap / 3) - 1) * int(pass.stride));
}

// The variance of the means of a pixel's albedo, direct light and normal.
vec3 guide_variance(GuidePixel guide) {
    vec3 spread = vec3(guide.albedo_squared - square(luminance(guide.albedo)),
                       guide.direct_squared - square(luminance(guide.direct)),
                       square(guide.surface_weight) - length_squared(guide.normal_world));
    return max(spread, 0.0) / max(guide.weight - 1.0, 1.0);
}

vec4 measure(uint pixel) {
    // The sums over nine pixels of these: the albedo and the direct light, the normal, and their squares.
    vec2 tones = vec2(0.0);
    vec3 normal = vec3(0.0), squares = vec3(0.0), variance = vec3(0.0);
    vec2 brightest = vec2(0.1, abs(luminance(film_mean(pass.film, pixel).radiance)) + 1e-15);
    float share = 0.0, backing = 0.0;
    [[unroll]] for (int tap = 0; tap < 9; tap++) {
        GuidePixel guide = guide_mean(neighbour(pixel, tap));
        vec2 tone = vec2(luminance(guide.albedo), luminance(guide.direct));
        tones += tone;
        normal += guide.normal_world;
        squares += vec3(tone * tone, length_squared(guide.normal_world));
        variance += guide_variance(guide);
        brightest = max(brightest, tone);
        float guided = guide.weight / film_samples(pass.film, uint(neighbour(pixel, tap)));
        share += tent_weight(tap) * guided;
        float known = guided * guide.surface_weight;
        backing += tent_weight(tap) * mix(UNGUIDED_MODULATION, luminance(guided_modulation(guide)), known);
    }
    vec3 contrast = max(squares - vec3(tones * tones, length_squared(normal)) / 9.0, 0.0) / 8.0;
    vec3 scale = vec3(1.0 / (brightest * brightest), NORMAL_SHARE);
    vec2 pooled = vec2(dot(scale, variance) / 9.0, dot(scale, contrast));
    return vec4(share, is_finite(pooled.xyy) ? pooled : vec2(0.0), backing);
}

vec4 widen(uint pixel) {
    // A share's variance is at most a quarter over the samples, and falls with each sweep.
    float tolerance = 8.0 / (film_samples(pass.film, pixel) * float(pass.stride));
    vec4 own = source_at(int(pixel));
    vec2 share = vec2(0.0);
    vec4 pooled = vec4(0.0);
    [[unroll]] for (int tap = 0; tap < 9; tap++) {
        vec4 other = source_at(neighbour(pixel, tap));
        share += tent_weight(tap) * exp2(-square(other.x - own.x) / tolerance) * vec2(other.x, 1.0);
        pooled += tent_weight(tap) * other;
    }
    return vec4(share.x / share.y, pass.stride <= WIDEST_POOL ? pooled.yz : own.yz, pooled.w);
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    store_layer(pixel, pass.stride == 1u ? measure(pixel) : widen(pixel));
}
