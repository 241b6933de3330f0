// At each hit: adds what the surface emits, aims a shadow ray at a light, and bounces.

#include "lib/path/bounce.glsl"
#include "lib/path/direct_light.glsl"
#include "lib/path/encounter.glsl"
#include "lib/path/straight_light.glsl"
#include "lib/path/surface_guides.glsl"
#include "lib/path/surface_lobes.glsl"
#include "lib/shading/surface.glsl"

void add_emission(Path path, Encounter at, Surface m) {
    if (HAS_EMISSION == 0 || !emits_toward_viewer(at) || m.emission == vec3(0.0)) return;
    vec3 radiance = path.throughput * surface_emission(m, at.wo);
    if (HAS_EMITTERS != 0 && has_rival(path)) {
        radiance *= mis_weight(path.pdf_solid, emitter_pdf_solid(last_receiver(path), at.hit.point));
    }
    add_found_light(path, radiance);
}

// Interpolated normals can turn a ray into a channel of total reflection that no light could enter,
// and the bounce limit would then leave the glass black. A long path that nears its limit is let out.
const uint TRAPPED_BOUNCES = 24u;
const uint BOUNCES_TO_GET_OUT = 8u;

bool is_trapped(Path path) {
    return bounces_of(path) >= TRAPPED_BOUNCES && bounces_of(path) + BOUNCES_TO_GET_OUT >= view.max_bounces;
}

// The relative index of refraction. A dispersive solid narrows the path to one wavelength.
float eta_at(inout Path path, Encounter at, Surface m) {
    bool leaves = at.is_solid && at.from_behind;
    Interior around = surroundings(path.solids, at.crossing, leaves);
#if HAS_DISPERSION
    if (at.is_solid && m.dispersion + around.dispersion > 0.0) {
        Wavelength wavelength = sample_wavelength(sample_1d(path_sampler(path.slot, 0u), DECIDE_WAVELENGTH));
        if (!has_state(path, PATH_MONOCHROME)) path.throughput *= wavelength.weight;
        path.state |= PATH_MONOCHROME;
        m.ior = ior_at_wavelength(m.ior, m.dispersion, wavelength.nm);
        around.ior = ior_at_wavelength(around.ior, around.dispersion, wavelength.nm);
    }
#endif
    return leaves && is_trapped(path) ? 1.0 : relative_ior(m.ior, around.ior, leaves);
}

void sample_lights(Path path, Encounter at, Surface m, Bsdf bsdf, Receiver receiver, Sampler random) {
    bool counted_before = has_state(path, PATH_LIT_THROUGH_GLASS) && passes_punctual_light(m, at.is_solid);
    LightChoice choice = no_light_choice(random);
    uint candidate = 0u;
    do {
        IncidentLight light = light_candidate(candidate, receiver, random);
        if (light.pdf_solid > 0.0) {
            BsdfValue f = bsdf_eval(bsdf, light.direction);
            if (light.punctual) f.value -= f.recovered;
            if (light.punctual && counted_before) f.value -= f.refracted;
            offer(choice, light, max(f.value, 0.0), f.pdf_solid);
        }
    } while (++candidate < candidates());
    if (choice.weight_sum == 0.0) return;

    vec3 wi = choice.light.direction;
    note_direct_lobes(path, lobes_toward(bsdf, wi, choice.scattered, choice.light.punctual));
    bool crosses = bsdf_transmits_rough(bsdf) && dot(wi, bsdf.geometry_normal) < 0.0;
    vec3 origin = crosses ? ray_origin(at.hit, wi) : shadow_origin(at.hit, bsdf.geometry_normal, wi);
    cast_shadow_ray(path, choice, receiver.position, origin, crosses ? at.crossing.beyond : path.solids);
}

// Returns whether the path goes on.
bool bounce(inout Path path, Encounter at, Surface m, Bsdf bsdf, Receiver receiver, Sampler random) {
    BsdfSample sampled = bsdf_sample(bsdf, sample_2d(random, DECIDE_BOUNCE));
    bool is_delta = (sampled.flags & BSDF_DELTA) != 0u;
    bool crosses = HAS_TRANSMISSION != 0 && (sampled.flags & BSDF_TRANSMITTED) != 0u;
    path.throughput *= sampled.weight;
    note_bounce_lobes(path, lobes_of(bsdf, sampled));
    if (STAGES_BACKDROP != 0 && !(is_delta && crosses)) path.state |= PATH_TURNED;
    if (is_delta && crosses && passes_all_light(m, at.is_solid)) {
        // Shadow rays pass here for free, so a path that shares their light must as well.
        bool is_free = has_rival(path);
        go_straight_on(path, at);
        path.state += uint(!is_free);
    } else {
        remember_bounce(path, receiver, is_delta ? 0.0 : sampled.pdf_solid);
        if (!is_delta) path.state |= PATH_LIT_THROUGH_GLASS;
        if (is_delta && !crosses) path.state &= ~PATH_LIT_THROUGH_GLASS;
        if (crosses) path.solids = at.crossing.beyond;
        path.origin_world = ray_origin(at.hit, sampled.wi);
        path.direction_world = sampled.wi;
        path.state += 1u;
    }
    return sampled.pdf_solid > 0.0 && bounces_of(path) <= view.max_bounces && survives(path, random);
}

// Returns whether the path goes on.
bool shade(inout Path path, Encounter at) {
    Surface m = shaded_surface(at.hit.point, at.from_behind);
    if (is_shaded_thin(m)) {
        at.is_solid = false;
        at.crossing.beyond = path.solids;
    }
    note_surface(path, at, m, true);
    if (add_unlit(path, at, m)) return false;
    add_emission(path, at, m);
    bool may_bounce = bounces_of(path) < view.max_bounces;
    bool may_pass = HAS_TRANSMISSION != 0 && m.transmission > 0.0 && passes_all_light(m, at.is_solid);
    if (!may_bounce && !may_pass) return false;

    float side = at.from_behind ? -1.0 : 1.0;
    Bsdf bsdf = bsdf_prepare(m, at.wo, side * at.hit.point.geometry_normal, side * at.hit.point.normal,
                             eta_at(path, at, m), at.is_solid, at.is_solid && at.from_behind);
    Receiver receiver = Receiver(at.hit.point.position, bsdf_transmits_rough(bsdf) ? vec3(0.0) : side * at.hit.point.normal);
    Sampler random = path_sampler(path.slot);
    if (SAMPLES_LIGHTS && may_bounce && bsdf_has_rough_lobes(bsdf)) sample_lights(path, at, m, bsdf, receiver, random);
    return bounce(path, at, m, bsdf, receiver, random);
}

void main() {
    if (!has_entry(QUEUE_HITS)) return;
    Path path;
    Encounter at = meet_next_surface(path);

    bool goes_on = true;
    if (at.crossing.is_interface) {
        goes_on = shade(path, at);
    } else {
        go_straight_on(path, at);
    }
    if (goes_on) enqueue_path(path);
}
