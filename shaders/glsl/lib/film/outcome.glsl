// A finished path, as the film takes it.
#ifndef FILM_OUTCOME_GLSL
#define FILM_OUTCOME_GLSL

#include "lib/path/wave.glsl"

uniform usamplerBuffer finished_paths;
#if HAS_MATTE
uniform usamplerBuffer finished_mattes;
#endif

struct Outcome {
    vec3 radiance;
    vec3 tint; // The share of `radiance` that is the backdrop, coloured by what lies before it
    float alpha;
    uint saw;
    bool is_sound; // Otherwise it counts as black
};

Outcome outcome_of(uint slot) {
    PathResult result = fetch_PathResult(finished_paths, slot);
    Outcome outcome = Outcome(result.radiance, vec3(0.0), float(result.saw != SAW_BACKDROP), result.saw, true);
#if HAS_MATTE
    // One alpha cannot colour what lies behind, so the channels that pass better are painted in.
    vec3 through = uintBitsToFloat(texelFetch(finished_mattes, int(slot)).rgb);
    outcome.alpha = 1.0 - min_component(through);
    outcome.tint = (through - min_component(through)) * view.backdrop;
    outcome.radiance += outcome.tint;
#endif
    return is_finite(outcome.radiance) ? outcome : Outcome(vec3(0.0), vec3(0.0), 1.0, SAW_LIT, false);
}

#endif
