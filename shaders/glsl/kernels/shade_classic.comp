// Stands in for shade_surfaces under classic lighting. At each hit: adds the emitted and the ambient
// light, and aims a shadow ray at one light. Nothing bounces, and glass is seen straight through.

#include "lib/lights/ambient.glsl"
#include "lib/path/bounce.glsl"
#include "lib/path/direct_light.glsl"
#include "lib/path/encounter.glsl"
#include "lib/path/surface_guides.glsl"
#include "lib/shading/classic.glsl"
#include "lib/shading/surface.glsl"

void sample_lights(Path path, Encounter at, State s, Surface m) {
    Sampler random = path_sampler(path.slot);
    Receiver receiver = Receiver(at.hit.point.position, s.normal);
    LightChoice choice = no_light_choice(random);
    uint candidate = 0u;
    do {
        IncidentLight light = light_candidate(candidate, receiver, random);
        if (light.pdf_solid > 0.0 && light.radiance != vec3(0.0)) {
            // A model need not be linear, so it gets a punctual light's true illuminance. A point
            // of an emitter stands for all emitters.
            LightSample l = LightSample(light.direction, light.radiance / (light.punctual ? 1.0 : light.pdf_solid));
            light.radiance = vec3(1.0);
            if (!light.punctual) light.pdf_solid = 1.0;
            offer(choice, light, classic_direct(shader_use_at(at.hit.point), s, m, l), 0.0);
        }
    } while (++candidate < candidates());
    if (choice.weight_sum == 0.0) return;
    vec3 origin = shadow_origin(at.hit, s.geometry_normal, choice.light.direction);
    cast_shadow_ray(path, choice, receiver.position, origin, path.solids);
}

// Returns the share of what lies behind the surface that shows through it.
vec3 shade(Path path, Encounter at) {
    Surface m = shaded_surface(at.hit.point, at.from_behind);
    note_surface(path, at, m, false);
    if (add_unlit(path, at, m)) return vec3(0.0);
    if (emits_toward_viewer(at)) add_found_light(path, path.throughput * surface_emission(m, at.wo));
    float clear = m.transmission * (1.0 - m.metallic);
    vec3 behind = clear * (at.is_solid ? sqrt(m.base_color) : m.base_color);
    m.base_color *= 1.0 - clear;

    if (view.max_bounces == 0u) return behind;
    State s = state_at(at.hit.point, current_sight);
    vec3 ambient = path.throughput * classic_ambient(shader_use_at(at.hit.point), s, m, ambient_radiance(m.normal));
    add_radiance(path.slot, ambient);
    note_ambient(path.slot, ambient);
    if (SAMPLES_LIGHTS) sample_lights(path, at, s, m);
    return behind;
}

void main() {
    if (!has_entry(QUEUE_HITS)) return;
    Path path;
    Encounter at = meet_next_surface(path);
    if (at.crossing.is_interface) path.throughput *= shade(path, at);
    go_straight_on(path, at);
    if (HAS_TRANSMISSION != 0 && path.throughput != vec3(0.0)) enqueue_path(path);
}
