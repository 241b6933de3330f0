// Chooses among the directional lights by what each gives the receiver.
#ifndef LIGHTS_DIRECTIONAL_GLSL
#define LIGHTS_DIRECTIONAL_GLSL

#include "lib/lights/punctual.glsl"

IncidentLight sample_directional_light(Receiver receiver, float u) {
#if HAS_DIRECTIONAL_LIGHTS
    // One pass: each light replaces the choice so far by its share of the weight so far.
    uint chosen = 0u;
    float chosen_weight = 0.0;
    float total = 0.0;
    uint index = 0u;
    do {
        PunctualLight source = fetch_PunctualLight(punctual_lights, index);
        float cosine = takes_any_side(receiver) ? 1.0 : -dot(receiver.normal, source.axis_world);
#if HAS_LIGHT_SHADERS
        // Only a shader keeps a light that is off in the table, and it may switch it on.
        if (source.intensity == vec3(0.0)) source.intensity = vec3(1.0);
#endif
        float weight = mean_component(source.intensity) * max(cosine, 0.0);
        total += weight;
        float share = weight / max(total, LEAST_WEIGHT);
        bool replaces = u < share;
        u = min(replaces ? u / share : (u - share) / (1.0 - share), BELOW_ONE);
        chosen = replaces ? index : chosen;
        chosen_weight = replaces ? weight : chosen_weight;
    } while (++index < light_index.directional_count);
    return directional_light_incident(chosen, chosen_weight / max(total, LEAST_WEIGHT), receiver);
#else
    return NO_LIGHT;
#endif
}

#endif
