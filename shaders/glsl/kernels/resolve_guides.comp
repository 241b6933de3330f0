// Adds what the wave's paths saw to the film's guides.

#include <shared/GuidePixel.glsl>
#include <shared/GuideSample.glsl>
#include "lib/film/outcome.glsl"

uniform usamplerBuffer seen;

const int TEXELS = 4;
// A guide that did not reach its end counts only in a pixel that has no other.
const float LEAST_WEIGHT = 1e-6;

float weight_of(GuideSample guide, Outcome path) {
    if ((guide.state & (GUIDE_LANDED | GUIDE_ESCAPED)) != 0u) return max(guide.weight, LEAST_WEIGHT);
    // No kernel sees a ray leave a scene that has no environment.
    return path.saw == SAW_BACKDROP ? 1.0 : LEAST_WEIGHT;
}

void terms_of(uint slot, out vec4 terms[TEXELS]) {
    GuideSample guide = fetch_GuideSample(seen, slot);
    Outcome path = outcome_of(slot);
    float weight = weight_of(guide, path);
    GuidePixel term;
    term.weight = weight;
    term.albedo = weight * guide.albedo;
    term.normal_world = weight * guide.normal_world;
    term.depth = weight * guide.depth;
    term.direct = weight * guide.direct;
    term.surface_weight = (guide.state & GUIDE_SURFACES) != 0u ? weight : 0.0;
    term.escaped_albedo = (guide.state & GUIDE_ESCAPED) != 0u ? weight * luminance(guide.albedo) : 0.0;
    term.albedo_squared = weight * square(luminance(guide.albedo));
    term.direct_squared = weight * square(luminance(guide.direct));
    term.scattered_squared = square(luminance(path.radiance - weight * guide.direct));
    as_texels(term, terms);

    bool is_sound = path.is_sound && is_finite(guide.direct + guide.albedo + guide.normal_world);
    [[unroll]] for (int i = 0; i < TEXELS; i++) terms[i] = is_sound ? terms[i] : vec4(0.0);
}

#include "lib/film/accumulate.glsl"

void main() {
    if (gl_GlobalInvocationID.x < wave.pixel_count) accumulate(gl_GlobalInvocationID.x);
}
