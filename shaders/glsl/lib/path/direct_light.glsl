// Next-event estimation: one shadow ray for each bounce, toward the most promising of a few lights.
//
// Each kind of light offers candidates, and one is kept by resampling (Talbot, Cline and Egbert
// 2005). A candidate costs a fraction of a ray, and the choice sees the whole BSDF.
#ifndef DIRECT_LIGHT_GLSL
#define DIRECT_LIGHT_GLSL

#include "lib/path/mis.glsl"
#include "lib/path/shadow_ray.glsl"

// A shadow ray stops this share of its length short of an emitter, so as not to meet it.
const float SHADOW_SHORTFALL = 1.0 / 8192.0;

const uint KINDS_OF_LIGHT = SAMPLES_ENVIRONMENT + HAS_DIRECTIONAL_LIGHTS + HAS_LOCAL_LIGHTS;
const bool SAMPLES_LIGHTS = KINDS_OF_LIGHT > 0u;

// A map knows nothing of the BSDF, and a deep tree only guesses. So either is asked again if all the
// light depends on it, and most often for what the camera sees, where noise shows most.
const bool ASKS_AGAIN = KINDS_OF_LIGHT == 1u && (SAMPLES_ENVIRONMENT != 0 || HAS_DEEP_LIGHT_TREE != 0);

uint candidates_of_a_kind() {
    return !ASKS_AGAIN ? 1u : (SAMPLES_ENVIRONMENT != 0 ? 1u : 2u) << uint(wave.segment == 0u);
}

uint candidates() { return KINDS_OF_LIGHT * candidates_of_a_kind(); }

IncidentLight light_of_kind(uint kind, Receiver receiver, vec2 u, uint extra_random_bits) {
    if (SAMPLES_ENVIRONMENT != 0 && kind == 0u) return sample_environment(receiver, u);
    if (HAS_LOCAL_LIGHTS == 0 || (HAS_DIRECTIONAL_LIGHTS != 0 && kind == SAMPLES_ENVIRONMENT)) {
        return sample_directional_light(receiver, u.x);
    }
    return sample_local_light(receiver, u, extra_random_bits);
}

// Each candidate of a kind has its own stratum, and stands for its share of the light.
IncidentLight light_candidate(uint candidate, Receiver receiver, Sampler random) {
    uint kind = min(candidate, KINDS_OF_LIGHT - 1u);
    float share = 1.0 / float(candidates_of_a_kind());
    vec2 u = sample_2d(random, DECIDE_LIGHT + kind);
    u.x = min((float(candidate - kind) + u.x) * share, BELOW_ONE);
    IncidentLight incident = light_of_kind(kind, receiver, u, random_bits(random, DECIDE_LIGHT + candidate));
    incident.radiance *= share;
    return incident;
}

// The candidate that has been kept so far.
struct LightChoice {
    IncidentLight light;
    vec3 scattered; // As it was offered
    vec3 radiance;  // Scattered toward the viewer if nothing is in the way, over its own weight
    float weight_sum;
    float u;
};

LightChoice no_light_choice(Sampler random) {
    LightChoice choice;
    choice.light = NO_LIGHT;
    choice.scattered = choice.radiance = vec3(0.0);
    choice.weight_sum = 0.0;
    choice.u = KINDS_OF_LIGHT > 1u || ASKS_AGAIN ? sample_1d(random, DECIDE_KIND_OF_LIGHT) : 0.0;
    return choice;
}

// Returns whether the light takes the place of the one that has been kept.
bool resample(inout LightChoice choice, IncidentLight light, float weight) {
    choice.weight_sum += weight;
    float chance = weight / choice.weight_sum;
    bool replaces = choice.u < chance;
    if (replaces) choice.light = light;
    choice.u = min(replaces ? choice.u / chance : (choice.u - chance) / (1.0 - chance), BELOW_ONE);
    return replaces;
}

// `scattered` is what the surface or medium makes of the light's radiance, and `scatter_pdf_solid`
// the density with which it would choose that direction itself.
void offer(inout LightChoice choice, IncidentLight light, vec3 scattered, float scatter_pdf_solid) {
    float share = light.punctual ? 1.0 : mis_weight(light.pdf_solid, scatter_pdf_solid);
    vec3 radiance = scattered * light.radiance * (share / light.pdf_solid);
    // The root keeps rays for a dim lamp in a room whose walls hide a bright sky.
    float weight = KINDS_OF_LIGHT > 1u ? sqrt(mean_component(radiance)) : mean_component(radiance);
    if (!(weight > 0.0) || !resample(choice, light, weight)) return;
    choice.scattered = scattered;
    choice.radiance = radiance / weight;
}

// The ray from `origin` to a light that was sampled for `position`, which lies beside it. It carries nothing yet.
ShadowRay shadow_ray_to(IncidentLight light, Path path, vec3 position, vec3 origin, uvec4 solids) {
    vec3 direction = light.direction;
    float t_max = FAR_AWAY;
    if (HAS_LOCAL_LIGHTS != 0 && light.distance < FAR_AWAY) {
        vec3 to_light = direction * light.distance + (position - origin);
        float rounding = 1e-6 * max_component(abs(origin + to_light));
        t_max = length(to_light) * (1.0 - SHADOW_SHORTFALL) - rounding;
        direction = normalize_or(to_light, direction);
    }
    uint slot_and_flags = path.slot | (light.punctual ? SHADOW_PUNCTUAL : 0u);
#if SHADOWS_HAVE_DEPTH || HAS_LIGHT_PASSES
    slot_and_flags |= min(bounces_of(path) + 1u, DEEPEST_SHADOW) << SHADOW_SLOT_BITS;
#endif
#if HAS_LIGHT_PASSES
    if (!light.punctual && light.distance >= FAR_AWAY) slot_and_flags |= SHADOW_TO_ENVIRONMENT;
#endif
    return ShadowRay(origin, t_max, direction, slot_and_flags, vec3(0.0), path.shell, solids);
}

void cast_shadow_ray(Path path, LightChoice choice, vec3 position, vec3 origin, uvec4 solids) {
    ShadowRay shadow = shadow_ray_to(choice.light, path, position, origin, solids);
    shadow.radiance = path.throughput * choice.radiance * choice.weight_sum;
    enqueue_shadow_ray(shadow);
}

#endif
