// Runs one shader's imager() on the picture in the pyramid.

#include <shared/ImagerBand.glsl>
#include "lib/display/guides.glsl"
#include "lib/display/pyramid.glsl"
#include "lib/shading/context.glsl"
#include "lib/shading/harmless.glsl"
#include "user/stages.glsl"

layout(scalar) readonly buffer BandBlock { ImagerBand band; };

Level overview() { return Level(0, ivec2(band.overview_size)); }

bool is_in_band(int row) { return band.shrink == 1u || uint(row) - band.first_row < pass.film.size.y; }

Pixel pixel_at(ivec2 coord) {
    ivec2 size = ivec2(band.image_size);
    coord = clamp(coord, ivec2(0), size - 1);
    ivec2 in_band = coord - ivec2(0, band.first_row);
    bool is_near = is_in_band(coord.y);
    vec4 texel = level_texel(is_near ? finest_level() : overview(), is_near ? in_band : coord / int(band.shrink));
    Pixel p = Pixel(texel.rgb, texel.a, coord, size, (vec2(coord) + 0.5) / vec2(size), scene_time(),
                    vec3(0.0), vec3(0.0), 0.0);
#if HAS_GUIDES
    GuidePixel guide = guide_mean(index_of(in_band));
    p.albedo = guide.albedo;
    p.normal = guide.normal_world;
    p.depth = guide.depth;
#endif
    return p;
}

vec3 blurred_color(vec2 uv, float radius) {
    const float TEXEL_DEVIATION = 0.7; // Of the tents that made a level and of its spline together
    const float COARSEST = 16.0;
    float height = float(band.image_size.y), row = clamp(uv.y, 0.0, BELOW_ONE) * height;
    float texel = radius * height / TEXEL_DEVIATION;
    Level finest = finest_level();
    if (band.shrink > 1u && (texel >= float(band.shrink) || !is_in_band(int(row)))) {
        finest = overview();
        texel /= float(band.shrink);
    } else if (band.shrink > 1u) {
        uv.y = (row - float(band.first_row)) / float(pass.film.size.y);
    }
    float number = clamp(log2(max(texel, 1.0)), 0.0, COARSEST);
    Level level = coarser(finest, int(number));
    return mix(level_spline(level, uv).rgb, level_spline(coarser(level), uv).rgb, fract(number));
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    Pixel before = pixel_at(coord_of(pixel) + ivec2(0, band.first_row)), after = before;
    run_imager(pass.shader_use, after);
    bool faulty = false;
    vec3 radiance = harmless(after.color, before.color, 0.0, FAR_AWAY, faulty);
    store_picture(pixel, radiance, harmless(after.alpha, before.alpha, 0.0, 1.0, faulty));
    if (faulty && pass.is_rehearsal == 0u) report_fault(pass.shader_use);
}
