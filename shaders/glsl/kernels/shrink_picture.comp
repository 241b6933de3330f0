// Makes one level of the picture's pyramid: the finest from the film, any other from the one before.

#include "lib/display/pyramid.glsl"

// A tent four texels wide, which gives the same weight in all to each of them.
vec4 shrunk(Level finer, Level level, ivec2 coord) {
    vec2 scale = vec2(finer.size) / vec2(level.size);
    vec2 centre = (vec2(coord) + 0.5) * scale;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int tap = 0; tap < 16; tap++) {
        ivec2 at = ivec2(floor(centre - 1.5)) + ivec2(tap & 3, tap >> 2);
        vec2 tent = max(1.0 - abs(vec2(at) + 0.5 - centre) / scale, 0.0);
        sum += tent.x * tent.y * level_texel(finer, at);
        total += tent.x * tent.y;
    }
    return sum / total;
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    if (pass.stride == 1u) {
        FilmPixel mean = film_mean(pass.film, pixel);
        store_layer(pass.first_texel + pixel, vec4(max(exposed_radiance(pass.film, mean), 0.0), mean.coverage));
    } else {
        Level finer = coarser(finest_level(), findMSB(pass.stride) - 1);
        Level level = coarser(finer);
        store_layer(uint(level.first) + pixel, shrunk(finer, level, coord_of(pixel, level.size)));
    }
}
