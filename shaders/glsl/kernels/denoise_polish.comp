// Smooths what noise the guides have themselves, as they do at edges or behind glass. Where they have
// none, nothing changes.

#include "lib/denoise/layers.glsl"

// A weight falls by e where the squared difference is this many times its variance.
const float TOLERANCE = 1.0;

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    ivec2 coord = coord_of(pixel);
    vec4 own = source_at(int(pixel));
    vec3 change = vec3(0.0);
    for (int y = -2; y <= 2; y++) {
        [[unroll]] for (int x = -2; x <= 2; x++) {
            vec4 other = source_at(tap_index(coord + ivec2(x, y)));
            vec3 difference = other.rgb - own.rgb;
            float apart = length_squared(difference) / 3.0 / (TOLERANCE * (own.w + other.w) + 1e-30);
            change += spline_weight(x) * spline_weight(y) * exp(-apart) * difference;
        }
    }
    store_picture(pixel, max(own.rgb + change, 0.0), film_mean(pass.film, pixel).coverage);
}
