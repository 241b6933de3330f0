// Runs one shader's imager() on the picture in the pyramid.

#include "lib/display/guides.glsl"
#include "lib/display/pyramid.glsl"
#include "lib/shading/context.glsl"
#include "lib/shading/harmless.glsl"
#include "user/stages.glsl"

Pixel pixel_at(ivec2 coord) {
    ivec2 size = ivec2(pass.film.size);
    coord = clamp(coord, ivec2(0), size - 1);
    vec4 texel = level_texel(finest_level(), coord);
    Pixel p = Pixel(texel.rgb, texel.a, coord, size, (vec2(coord) + 0.5) / vec2(size), scene_time(),
                    vec3(0.0), vec3(0.0), 0.0);
#if HAS_GUIDES
    GuidePixel guide = guide_mean(index_of(coord));
    p.albedo = guide.albedo;
    p.normal = guide.normal_world;
    p.depth = guide.depth;
#endif
    return p;
}

vec3 blurred_color(vec2 uv, float radius) {
    const float TEXEL_DEVIATION = 0.7; // Of the tents that made a level and of its spline together
    const float COARSEST = 16.0;
    float texel = radius * float(pass.film.size.y) / TEXEL_DEVIATION;
    float number = clamp(log2(max(texel, 1.0)), 0.0, COARSEST);
    Level level = pyramid_level(int(number));
    return mix(level_spline(level, uv).rgb, level_spline(coarser(level), uv).rgb, fract(number));
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    Pixel before = pixel_at(coord_of(pixel)), after = before;
    run_imager(pass.shader_use, after);
    bool faulty = false;
    vec3 radiance = harmless(after.color, before.color, 0.0, FAR_AWAY, faulty);
    store_picture(pixel, radiance, harmless(after.alpha, before.alpha, 0.0, 1.0, faulty));
    if (faulty && pass.is_rehearsal == 0u) report_fault(pass.shader_use);
}
