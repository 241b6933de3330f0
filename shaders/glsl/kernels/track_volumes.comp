// Follows traced rays through the volumes on their way. Each gathers emission, and either scatters
// or goes on, dimmed, to what it hit.

#include <shared/Scattering.glsl>
#include <shared/VolumeRay.glsl>
#include "lib/path/direct_light.glsl"
#include "lib/path/route.glsl"
#include "lib/path/solids.glsl"
#include "lib/volumes/passing.glsl"
#include "lib/volumes/walk.glsl"
#include "lib/volumes/wave.glsl"

uniform usamplerBuffer volume_rays;
layout(scalar) writeonly buffer TrackedPaths { uint64_t tracked_paths[]; };
layout(scalar) writeonly buffer NewScatterings { Scattering new_scatterings[]; };
layout(scalar) writeonly buffer NewPassings { Scattering new_passings[]; };

// A ray plays Russian roulette once it has less than this share of the weight it came with.
const float ROULETTE_SHARE = 1.0 / 32.0;

struct Tracking {
    Walk walk;
    float u;            // Decides whether to scatter
    bool may_bounce;
    bool samples_in_passing;
    Passing passing;
    Scattering event;   // Its `bounces` is set once the ray has scattered
    Scattering passed;  // Its `throughput` is zero until the ray has come to its stop
};

// How densely, per metre, lights are sampled in passing for the stretch's volume.
float passing_rate(Tracking tracking) {
    Stretch stretch = tracking.walk.stretch;
    float pdf = passing_pdf(tracking.passing, distance_of(tracking.walk));
    return tracking.samples_in_passing ? pdf * stretch.own.rate / stretch.total.rate : 0.0;
}

// The balance heuristic shares light between here and the points where rays scatter. Either is
// reached with the same chance, so only their rates per metre count.
void pass_stop(inout Tracking tracking, Medium m) {
    vec3 scattering = m.density * m.albedo;
    vec3 share = scattering / (mean_component(scattering) + passing_rate(tracking));
    tracking.passed.throughput = tracking.walk.weight * share;
    tracking.passed.t = distance_of(tracking.walk);
    tracking.passed.anisotropy = m.anisotropy;
}

// Scatters or goes on in proportion to what each would leave of the path's colour (Kutz et al. 2017,
// "Spectral and decomposition tracking"). That is MIS across the channels: their sum never grows.
void collide(inout Tracking tracking, Medium m) {
    Expectation own = tracking.walk.stretch.own;
    vec3 weight = tracking.walk.weight;
    tracking.walk.emitted += weight * through_glass(tracking.walk) * (m.emission - own.emission) / own.rate;

    vec3 scattering = tracking.may_bounce ? m.density * m.albedo : vec3(0.0);
    vec3 if_scattered = weight * scattering / own.rate;
    vec3 if_not = weight * null_weight(tracking.walk, m);
    float scattered_sum = mean_component(abs(if_scattered));
    float chance = scattered_sum > 0.0 ? scattered_sum / (scattered_sum + mean_component(abs(if_not))) : 0.0;
    if (tracking.u < chance) {
        float rate = mean_component(scattering);
        tracking.event.throughput = if_scattered / chance;
        tracking.event.t = distance_of(tracking.walk);
        tracking.event.anisotropy = m.anisotropy;
        tracking.event.light_share = rate / (rate + passing_rate(tracking));
        tracking.event.bounces = 1u;
    } else {
        tracking.walk.weight = if_not / (1.0 - chance);
        tracking.u = min((tracking.u - chance) / (1.0 - chance), BELOW_ONE);
    }
}

Tracking start_tracking(VolumeRay traced, Path path) {
    Sampler random = volume_sampler(path.slot, DECIDE_VOLUME);
    vec2 u = sample_2d(random, 0u);
    Tracking tracking;
    tracking.u = u.y;
    tracking.may_bounce = bounces_of(path) < view.max_bounces;
    Outlook outlook = Outlook(tracking.may_bounce ? GRID_ABSORPTION : GRID_EXTINCTION, true, false);
    Ray ray = Ray(path.origin_world, 0.0, path.direction_world, traced.t);
    tracking.walk = start_walk(view.root, ray, outlook, path.throughput, u.x, random_bits(random, 1u));
    tracking.walk.glass_loss = innermost(path.solids).absorption;
    tracking.event = tracking.passed = Scattering(vec3(0.0), traced.path, 0.0, 0.0, 1.0, 0u);

    tracking.samples_in_passing = SAMPLES_LIGHTS && wave.segment < PASSING_SEGMENTS && tracking.may_bounce;
    if (tracking.samples_in_passing) {
        tracking.passing = plan_passing(tracking.walk.ray, sample_2d(random, 2u), random_bits(random, 3u));
        tracking.walk.stop = passing_sample(tracking.passing, sample_1d(random, 4u));
    }
    return tracking;
}

void hand_on(Tracking tracking, VolumeRay traced, Path path) {
    bool glows = tracking.walk.emitted != vec3(0.0);
    bool has_passed = tracking.passed.throughput != vec3(0.0);
    bool scatters = tracking.event.bounces != 0u;
    if (glows) add_found_light(path, tracking.walk.emitted);
    if (wave.segment == 0u && (glows || has_passed || scatters)) results[path.slot].saw = SAW_LIT;
    if (has_passed) new_passings[enqueue(QUEUE_SCATTERINGS, passing_segment())] = tracking.passed;

    if (scatters) {
        new_scatterings[enqueue(QUEUE_SCATTERINGS)] = tracking.event;
    } else if (tracking.walk.weight != vec3(0.0)) {
        if (tracking.walk.weight != path.throughput) {
            path.throughput = tracking.walk.weight;
            STORE_RECORD(tracked_paths, traced.path, words_of_Path(path), PATH_WORDS)
        }
        route(traced.path, RayHit(traced.triangle, traced.first_part, traced.weights, traced.t));
    }
}

void main() {
    if (!has_entry(QUEUE_VOLUME_RAYS)) return;
    VolumeRay traced = fetch_VolumeRay(volume_rays, own_entry());
    Path path = load_path(traced.path);
    Tracking tracking = start_tracking(traced, path);
    float least = ROULETTE_SHARE * max_component(abs(path.throughput));
    bool goes_on;
    do {
        goes_on = advance(tracking.walk);
        if (goes_on) goes_on = is_worth_colliding(tracking.walk, least, tracking.u);
        if (goes_on) {
            Medium m = medium_here(tracking.walk);
            if (tracking.walk.is_at_stop) {
                pass_stop(tracking, m);
            } else {
                collide(tracking, m);
            }
        }
    } while (goes_on && tracking.event.bounces == 0u);
    hand_on(tracking, traced, path);
}
