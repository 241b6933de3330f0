// Puts direct light and textures back on the smoothed light, with the noise that they bring.

#include "lib/denoise/features.glsl"
#include "lib/denoise/layers.glsl"

void main() {
    uint pixel;
    if (!swept_pixel(pixel)) return;
    GuidePixel guide = guide_mean(int(pixel));
    vec4 light = source_at(int(pixel));
    Features here = features_at(int(pixel));
    float clarity = here.clarity;
    float gain = clarity * direct_gain(guide, film_mean(pass.film, pixel), film_samples(pass.film, pixel));
    // The rest of the modulation is grey.
    vec3 guided = clarity * guided_modulation(guide);
    vec3 modulation = guided + (here.modulation - luminance(guided));

    float albedo_spread = guide.albedo_squared - square(luminance(guide.albedo));
    float direct_spread = guide.direct_squared - square(luminance(guide.direct));
    float spread = max(albedo_spread, 0.0) * square(clarity * luminance(light.rgb))
                 + max(direct_spread, 0.0) * square(gain);
    // Guides are stratified over the pixel, where an edge's variance falls as samples^-1.5 (Mitchell 1996).
    float variance = spread * pow(max(guide.weight, 1.0), -1.5) + light.w * square(luminance(modulation));
    store_layer(pixel, vec4(gain * guide.direct + modulation * light.rgb, is_finite(vec3(variance)) ? variance : 0.0));
}
