// Steadies each pixel's estimate of its own noise with those of its neighbours.
//
// That estimate takes samples to be independent. Ours are stratified, and the real noise is lower by
// a factor that varies over the picture. Differences between neighbours tell by how much.

#include "lib/denoise/features.glsl"
#include "lib/denoise/layers.glsl"

const float LEAST_REAL_SHARE = 0.1;

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    ivec2 coord = coord_of(pixel);
    float luminances[5][5], variances[5][5];
    vec2 pooled = vec2(0.0);
    [[unroll]] for (int y = 0; y < 5; y++) {
        [[unroll]] for (int x = 0; x < 5; x++) {
            int tap = tap_index(coord + ivec2(x, y) - 2);
            vec4 light = source_at(tap);
            luminances[y][x] = luminance(light.rgb);
            variances[y][x] = light.w;
            float weight = spline_weight(x - 2) * spline_weight(y - 2) * square(features_at(tap).modulation);
            pooled += weight * vec2(light.w, 1.0);
        }
    }
    // The mixed difference of four pixels is blind to ramps, and its variance is the sum of theirs.
    float seen = 0.0, expected = 1e-30;
    [[unroll]] for (int y = 0; y < 4; y++) {
        [[unroll]] for (int x = 0; x < 4; x++) {
            seen += square(luminances[y][x] - luminances[y][x + 1] - luminances[y + 1][x] + luminances[y + 1][x + 1]);
            expected += variances[y][x] + variances[y][x + 1] + variances[y + 1][x] + variances[y + 1][x + 1];
        }
    }
    // A firefly keeps its own variance, which lets it spread.
    float variance = max(pooled.x / pooled.y, variances[2][2]);
    store_layer(pixel, vec4(source_at(int(pixel)).rgb, variance * clamp(seen / expected, LEAST_REAL_SHARE, 1.0)));
}
