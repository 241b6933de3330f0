// Takes direct light and textures out of the film, and gathers each pixel's features.

#include "lib/denoise/features.glsl"
#include "lib/denoise/layers.glsl"

// From what denoise_clarity has measured.
float clarity_of(float guided_share, float variance, float contrast, float samples) {
    const float NEGLIGIBLE = 1e-4; // A variance that does not show
    const float ALL_NOISE = 0.9;   // Of contrast over variance
    const float ALL_DETAIL = 2.0;
    float detail = smoothstep(ALL_NOISE, ALL_DETAIL, (contrast + ALL_DETAIL * NEGLIGIBLE) / (variance + NEGLIGIBLE));
    // With a smaller share of guided samples than this, a pixel may well have none.
    float least = clamp(4.0 / samples, 0.05, 0.5);
    return storable_clarity(detail * clamp((guided_share - least) / (1.0 - least), 0.0, 1.0));
}

float log_depth_at(ivec2 coord) { return log(max(guide_mean(index_of(coord)).depth, 1e-20)); }

// The gentler of the slopes on either side, since the other may be a cliff.
float slope_along(ivec2 coord, ivec2 axis, float own) {
    float ahead = log_depth_at(coord + axis) - own, behind = own - log_depth_at(coord - axis);
    return ahead * behind <= 0.0 ? 0.0 : abs(ahead) < abs(behind) ? ahead : behind;
}

// Between the samples, of the luminance of all light that is not direct.
float scattered_spread(GuidePixel guide, FilmPixel mean, float clarity, float samples) {
    float scattered = luminance(mean.radiance - guide.direct * guide.weight / samples);
    // One sample says nothing of its own noise, which is then taken to be as large as it is.
    float spread = max(guide.scattered_squared / samples - (samples > 1.0 ? square(scattered) : 0.0), 0.0);
    // Where normals vary within the pixel, the spread is mostly detail, which stratified samples resolve.
    const float DETAILED_SPREAD = 0.01;
    float normal_spread = max(1.0 - length_squared(guide.normal_world), 0.0) * guide.surface_weight;
    return spread * mix(1.0, inversesqrt(samples), clarity * normal_spread / (normal_spread + DETAILED_SPREAD));
}

// The same for the direct light that is not taken out: it comes and goes with the guides.
float direct_spread(GuidePixel guide, float guided_share, float clarity) {
    float squared = square(luminance(guide.direct));
    float within_guides = guided_share * max(guide.direct_squared - squared, 0.0) * square(1.0 - clarity);
    return within_guides + max(guided_share * (1.0 - guided_share), 0.0) * squared;
}

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    ivec2 coord = coord_of(pixel);
    FilmPixel mean = film_mean(pass.film, pixel);
    float samples = film_samples(pass.film, pixel);
    GuidePixel guide = guide_mean(int(pixel));
    vec4 measured = source_at(int(pixel));
    float clarity = clarity_of(measured.x, measured.y, measured.z, samples);

    vec3 modulation = mix(vec3(measured.w), guided_modulation(guide), clarity);
    float gain = direct_gain(guide, mean, samples);
    vec3 direct = clarity * gain * guide.direct;
    vec3 light = (exposed_radiance(pass.film, mean) - direct) / modulation;
    float spread = scattered_spread(guide, mean, clarity, samples) * square(pass.film.lit_gain)
                 + direct_spread(guide, measured.x, clarity) * square(gain);
    float variance = spread / (max(samples - 1.0, 1.0) * square(luminance(modulation)));
    store_layer(pixel, vec4(light, is_finite(vec3(variance)) ? min(variance, FAR_AWAY) : FAR_AWAY));

    float log_depth = log_depth_at(coord);
    vec2 slope = vec2(slope_along(coord, ivec2(1, 0), log_depth), slope_along(coord, ivec2(0, 1), log_depth));
    vec3 normal = guide.normal_world / max(guide.surface_weight, 1e-20);
    store_features(pixel, Features(normal, log_depth, slope, luminance(modulation), clarity));
}
