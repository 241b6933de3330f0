// Turns a band of the film into 8-bit sRGB: exposure, tone map and dither.

#include "lib/display/exposure.glsl"
#include "lib/display/tone_map.glsl"

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform Push { DisplayPass pass; };
layout(scalar) writeonly buffer Band { uint band[]; };

// Interleaved gradient noise (Jimenez 2014). It stays under half a level, so that a value that
// 8 bits can hold, such as black or white, comes out exact.
float dither_levels(ivec2 at) {
    const int PERIOD = 1024; // Keeps the argument of fract() precise
    float noise = fract(52.9829189 * fract(dot(vec2(at % PERIOD), vec2(0.06711056, 0.00583715))));
    return (noise - 0.5) * 0.98;
}

// Past its edges the film is mirrored.
bool has_radiance(ivec2 at, vec3 radiance) {
    ivec2 last = ivec2(pass.size) - 1;
    uvec2 inside = uvec2(max(last - abs(last - abs(at)), 0));
    vec3 difference = abs(film_mean(pass, inside.y * pass.size.x + inside.x).radiance - radiance);
    return max_component(difference) <= 1e-6 * max_component(radiance); // But for rounding
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= pass.count) return;
    uint pixel = pass.first + index;
    ivec2 at = ivec2(pixel % pass.size.x, pixel / pass.size.x);
    FilmPixel mean = film_mean(pass, pixel);

    // A flat colour cannot band, so it is left flat.
    bool is_flat = has_radiance(at - 1, mean.radiance) || has_radiance(at + 1, mean.radiance);
    float dither = is_flat ? 0.0 : dither_levels(at);
    uvec3 levels = uvec3(display_color(exposed_radiance(pass, mean), pass.tone_map) * 255.0 + 0.5 + dither);
    band[index] = levels.r | levels.g << 8 | levels.b << 16 | 0xff000000u;
}
