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
bool looks_like(ivec2 at, FilmPixel mean) {
    const float ROUNDING = 1e-6;
    ivec2 last = ivec2(pass.size) - 1;
    uvec2 inside = uvec2(max(last - abs(last - abs(at)), 0));
    FilmPixel other = film_mean(pass, inside.y * pass.size.x + inside.x);
    return max_component(abs(other.radiance - mean.radiance)) <= ROUNDING * max_component(mean.radiance)
        && (pass.backdrop_kind == BACKDROP_ENVIRONMENT || abs(other.coverage - mean.coverage) <= ROUNDING);
}

// sRGB and straight alpha. A plain backdrop comes after the tone map, so that white stays white.
vec4 developed(FilmPixel mean) {
    vec3 radiance = exposed_radiance(pass, mean);
    // Straight alpha cannot add light, so a flame or a glint on glass gets the alpha that it needs.
    float alpha = clamp(max(mean.coverage, max_component(radiance)), 0.0, 1.0);
    if (pass.backdrop_kind == BACKDROP_ENVIRONMENT) alpha = 1.0;
    vec3 light = display_light(radiance / max(alpha, 1e-20), pass.tone_map);
    if (pass.backdrop_kind == BACKDROP_PLAIN) {
        light = min(mix(pass.backdrop_color, light, alpha), 1.0);
        alpha = 1.0;
    }
    return vec4(encode_for_display(light, pass.tone_map), alpha);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= pass.count) return;
    uint pixel = pass.first + index;
    ivec2 at = ivec2(pixel % pass.size.x, pixel / pass.size.x);
    FilmPixel mean = film_mean(pass, pixel);

    // A flat colour cannot band, so it is left flat.
    bool is_flat = looks_like(at - 1, mean) || looks_like(at + 1, mean);
    float dither = is_flat ? 0.0 : dither_levels(at);
    uvec4 levels = uvec4(developed(mean) * 255.0 + 0.5 + dither);
    band[index] = levels.r | levels.g << 8 | levels.b << 16 | levels.a << 24;
}
