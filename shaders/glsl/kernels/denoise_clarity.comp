// Smooths the share of each pixel's samples that its guides stand for. Volumes and glass take samples
// away at random, and that noise must not come back when the picture is put together again.

#include "lib/denoise/layers.glsl"

float share_at(int pixel) {
    if (pass.stride == 1u) return fetch_GuidePixel(guides, uint(pixel)).weight / pass.film.samples;
    return source_at(pixel).x;
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    // A share's variance is at most a quarter over the samples, and falls with each sweep.
    float tolerance = 2.0 / (pass.film.samples * float(pass.stride));
    float own = share_at(int(pixel));
    vec2 sum = vec2(0.0);
    [[unroll]] for (int tap = 0; tap < 9; tap++) {
        ivec2 offset = ivec2(tap % 3, tap / 3) - 1;
        float share = share_at(tap_index(coord_of(pixel) + offset * int(pass.stride)));
        sum += exp2(-float(abs(offset.x) + abs(offset.y)) * 0.5 - square(share - own) / tolerance) * vec2(share, 1.0);
    }
    store_layer(pixel, vec4(sum.x / sum.y));
}
