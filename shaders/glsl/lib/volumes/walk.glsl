// Walks a ray through the volumes, from one tentative collision to the next.
//
// Each volume's density is the base that its grid expects plus a rest. The base is integrated in
// closed form. The rest is looked at in collisions, which fall at random at the grid's rate
// (Novák, Selle and Jarosz 2014, "Residual ratio tracking"). The weights are right for any rate
// above 0 (Galtier et al. 2013): where the rest exceeds it, they turn negative.
#ifndef VOLUMES_WALK_GLSL
#define VOLUMES_WALK_GLSL

#include "lib/sampler.glsl"
#include "lib/volumes/medium.glsl"
#include "lib/volumes/stretch.glsl"

// After so many collisions a ray is beside something far denser than the air it is in, and hurries.
const uint PATIENT_COLLISIONS = 512u;
// A ray that needs more steps is dropped. Hurrying along a volume's diagonal takes half.
const uint MOST_STEPS = 16384u;

struct Walk {
    uint root;
    Ray ray;             // Its t_min is where the next span starts
    Outlook outlook;
    vec3 glass_loss;     // Dims emission. Whoever ends the ray applies it to all else
    Span span;
    float along;         // From the span's start, which keeps steps precise far from the ray's
    Stretch stretch;
    float to_collision;  // In mean distances between collisions
    float stop;          // The walk also halts at this t, once
    bool is_at_stop;
    vec3 weight;
    vec3 emitted;
    uint collisions;
    uint steps;
    uint random_bits;
};

float next_random(inout Walk walk) {
    walk.random_bits += 0x9e3779b9u;
    return unit_float(hash(walk.random_bits));
}

float exponential(float u) { return -log(1.0 - u); }

// `u` places the first collision, which matters most.
Walk start_walk(uint root, Ray ray, Outlook outlook, vec3 weight, float u, uint random_bits) {
    Walk walk;
    walk.root = root;
    walk.ray = clip_to_volumes(ray);
    walk.outlook = outlook;
    walk.glass_loss = vec3(0.0);
    walk.span.start = walk.span.end = walk.along = 0.0;
    walk.span.is_last = false;
    walk.to_collision = exponential(u);
    walk.stop = FAR_AWAY;
    walk.is_at_stop = false;
    walk.weight = weight;
    walk.emitted = vec3(0.0);
    walk.collisions = walk.steps = 0u;
    walk.random_bits = random_bits;
    return walk;
}

float distance_of(Walk walk) { return walk.span.start + walk.along; }

vec3 through_glass(Walk walk) { return HAS_SOLIDS != 0 ? exp(-walk.glass_loss * distance_of(walk)) : vec3(1.0); }

// The integral of exp(-loss t) over so many metres.
vec3 visible_length(vec3 loss, float metres) {
    vec3 depth = loss * metres;
    vec3 series = metres * (1.0 - depth * (0.5 - depth / 6.0));
    return mix((1.0 - exp(-depth)) / loss, series, lessThan(depth, vec3(0.03)));
}

// Crosses cells of the span up to `limit`, and adds to the optical `depth`. Returns whether a
// collision comes first. This is the hot loop, so it changes as little as it can.
bool cross_cells(inout Walk walk, float limit, float u_volume, inout vec3 depth) {
    bool collides;
    do {
        walk.stretch = stretch_at(walk.span, walk.outlook, walk.along, u_volume);
        Expectation total = walk.stretch.total;
        float end = min(walk.stretch.end, limit);
        collides = walk.to_collision < total.rate * (end - walk.along);
        end = collides ? walk.along + walk.to_collision / total.rate : end;
        float metres = end - walk.along;
        if (walk.outlook.sees_emission && total.emission != vec3(0.0)) {
            vec3 visible = exp(-depth) * through_glass(walk) * visible_length(total.loss + walk.glass_loss, metres);
            walk.emitted += walk.weight * visible * total.emission;
        }
        depth += total.loss * metres;
        walk.to_collision -= total.rate * metres;
        walk.along = end;
        walk.steps++;
    } while (all(bvec3(!collides, walk.along < limit, walk.steps < MOST_STEPS)));
    return collides;
}

// Goes to the next collision or to the stop. Returns false at the ray's end.
bool advance(inout Walk walk) {
    float u_volume = VOLUME_OVERLAP > 1u ? next_random(walk) : 0.0;
    walk.outlook.hurries = walk.collisions > PATIENT_COLLISIONS;
    vec3 depth = vec3(0.0);
    bool halts, ends;
    do {
        // Not where the stop is reached: Mesa 22.3 goes on computing `is_at_stop` for a lane that
        // has left the loop, so its inputs must not change on the way out.
        if (walk.is_at_stop) walk.stop = FAR_AWAY;
        if (walk.along >= walk.span.end - walk.span.start) {
            open_span(walk.span, walk.root, walk.ray);
            walk.ray.t_min = walk.span.end;
            walk.along = 0.0;
        }
        float span_length = walk.span.end - walk.span.start;
        float stop = walk.stop < walk.span.end ? walk.stop - walk.span.start : FAR_AWAY;
        bool collides = false;
        if (walk.span.count > 0u) {
            collides = cross_cells(walk, min(span_length, stop), u_volume, depth);
        } else {
            walk.along = span_length;
        }
        walk.is_at_stop = !collides && walk.along >= stop;
        halts = collides || (walk.is_at_stop && walk.span.count > 0u);
        ends = ++walk.steps >= MOST_STEPS || (!halts && walk.span.is_last && walk.along >= span_length);
    } while (!halts && !ends);

    walk.weight *= walk.steps < MOST_STEPS ? exp(-depth) : vec3(0.0);
    if (!walk.is_at_stop) {
        walk.to_collision = exponential(next_random(walk));
        walk.collisions++;
    }
    return !ends;
}

// Russian roulette below a weight of `least`, before the shader is paid for. What remains of `u`
// stays uniform and stratified. A spot check leaves the ray alone: few others will follow it.
bool is_worth_colliding(inout Walk walk, float least, inout float u) {
    float survival = walk.stretch.is_spot_check ? 1.0 : min(max_component(abs(walk.weight)) / least, 1.0);
    bool survives = u < survival;
    walk.weight = survives ? walk.weight / survival : vec3(0.0);
    u = min(u / survival, BELOW_ONE);
    return survives;
}

// The medium of the stretch's volume, where the walk has halted.
Medium medium_here(Walk walk) {
    Stretch stretch = walk.stretch;
    vec3 position_world = walk.ray.origin + distance_of(walk) * walk.ray.direction;
    Medium m = medium_at(placed_volume(stretch.volume), position_world, stretch.origin_cube + walk.along * stretch.direction_cube);
    if (stretch.is_hurried) {
        // To a ray in a hurry, whatever is denser than its rate is simply opaque.
        float thinning = min(stretch.own.rate / max_component(max(m.density - stretch.own.loss, 0.0)), 1.0);
        m.density = mix(stretch.own.loss, m.density, thinning);
        m.emission = mix(stretch.own.emission, m.emission, thinning);
    }
    return m;
}

// What a ray keeps that goes on through a collision.
vec3 null_weight(Walk walk, Medium m) { return 1.0 - (m.density - walk.stretch.own.loss) / walk.stretch.own.rate; }

#endif
