// Divides the radiance of the wave's paths among the film's light passes.

#include <shared/LightPixel.glsl>
#include "lib/film/outcome.glsl"
#include "lib/path/light_split.glsl"

uniform usamplerBuffer finished_splits;

const int TEXELS = 5;

void add_scattered(inout LightPixel passes, vec3 radiance, uint lobes) {
    vec3 reflected = lobes < SPLIT_TRANSMISSION ? radiance : vec3(0.0);
    vec3 specular = reflected * specular_share(lobes);
    passes.specular += specular;
    passes.diffuse += reflected - specular;
    passes.transmission += lobes == SPLIT_TRANSMISSION ? radiance : vec3(0.0);
    passes.volume += lobes == SPLIT_VOLUME ? radiance : vec3(0.0);
}

void terms_of(uint slot, out vec4 terms[TEXELS]) {
    LightSplit split = fetch_LightSplit(finished_splits, slot);
    Outcome path = outcome_of(slot);
    // In the order in which the path added them, so that nothing is left where nothing bounced.
    precise vec3 bounced = path.radiance - (split.emitted + split.in_passing + split.direct + path.tint);
    LightPixel passes = LightPixel(vec3(0.0), vec3(0.0), path.tint, split.in_passing, split.emitted, split.ambient, vec2(0.0));
    add_scattered(passes, split.direct, split.direct_lobes);
    add_scattered(passes, bounced, split.bounce_lobes);
    as_texels(passes, terms);
    [[unroll]] for (int i = 0; i < TEXELS; i++) terms[i] = path.is_sound ? terms[i] : vec4(0.0);
}

#include "lib/film/accumulate.glsl"

void main() {
    if (gl_GlobalInvocationID.x < wave.pixel_count) accumulate(gl_GlobalInvocationID.x);
}
