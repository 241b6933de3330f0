// Where a medium scatters: aims a shadow ray at a light, and bounces.

#include <shared/Scattering.glsl>
#if LIGHTS_CLASSICALLY
#include "lib/lights/ambient.glsl"
#endif
#include "lib/path/bounce.glsl"
#include "lib/path/direct_light.glsl"
#include "lib/path/solids.glsl"
#include "lib/volumes/phase.glsl"

uniform usamplerBuffer scatterings;

void sample_lights(Path path, Scattering event, Receiver receiver, Sampler random) {
    LightChoice choice = no_light_choice(random);
    uint candidate = 0u;
    do {
        IncidentLight light = light_candidate(candidate, receiver, random);
        float phase = phase_pdf_solid(event.anisotropy, path.direction_world, light.direction);
        if (light.pdf_solid > 0.0) offer(choice, light, vec3(phase * event.light_share), TRACES_PATHS * phase);
    } while (++candidate < candidates());
    if (choice.weight_sum > 0.0) cast_shadow_ray(path, choice, receiver.position, receiver.position, path.solids);
}

void main() {
    if (!has_entry(QUEUE_SCATTERINGS)) return;
    Scattering event = fetch_Scattering(scatterings, own_entry());
    Path path = load_path(event.path);
    current_sight = sight_of(path);
    path.throughput = event.throughput * transmittance_within(path.solids, event.t);
    path.origin_world += event.t * path.direction_world;
    Receiver receiver = Receiver(path.origin_world, vec3(0.0));
    Sampler random = path_sampler(path.slot);
    if (SAMPLES_LIGHTS) sample_lights(path, event, receiver, random);
    if (event.bounces == 0u) return;
    note_direct_lobes(path, SPLIT_VOLUME);
    note_bounce_lobes(path, SPLIT_VOLUME);

#if LIGHTS_CLASSICALLY
    // Nothing bounces: the medium takes ambient light from all around.
    vec3 ambient = 0.5 * (ambient_radiance(path.direction_world) + ambient_radiance(-path.direction_world));
    add_radiance(path.slot, path.throughput * ambient);
    note_ambient(path.slot, path.throughput * ambient);
#else
    vec3 direction = phase_sample(event.anisotropy, path.direction_world, sample_2d(random, DECIDE_BOUNCE));
    remember_bounce(path, receiver, phase_pdf_solid(event.anisotropy, path.direction_world, direction));
    path.direction_world = direction;
    path.state = (path.state | PATH_LIT_THROUGH_GLASS | PATH_TURNED) + 1u;
    if (survives(path, random)) enqueue_path(path);
#endif
}
