// Carries a path on from one of its vertices.
#ifndef BOUNCE_GLSL
#define BOUNCE_GLSL

#include "lib/lights/lights.glsl"
#include "lib/path/path.glsl"
#include "lib/path/queues.glsl"

// A path whose throughput is below this plays Russian roulette for the difference. The first bounce
// is exempt: there a low throughput means a dark pixel, which shows noise as much as a bright one.
// Paths go on longer where there is glass, behind which they alone can find a bright lamp.
const float ROULETTE_THROUGHPUT = HAS_TRANSMISSION != 0 ? 0.125 : 0.25;

// A ray that may not bounce again is only worth tracing if it can find light by itself.
const bool RAYS_FIND_LIGHT =
    HAS_ENVIRONMENT != 0 || STAGES_BACKDROP != 0 || HAS_EMISSION != 0 || HAS_UNLIT != 0 || HAS_VOLUMES != 0;

void enqueue_path(Path path) { store_path(enqueue(QUEUE_RAYS, wave.segment + 1u), path); }

// Notes, for MIS, how lights were sampled here and how likely the new direction was.
void remember_bounce(inout Path path, Receiver receiver, float pdf_solid) {
    bool all_around = receiver.normal == vec3(0.0);
    path.state = (path.state & ~PATH_LIT_ALL_AROUND) | (all_around ? PATH_LIT_ALL_AROUND : 0u);
    path.receiver_normal = pack_direction(receiver.normal);
    path.pdf_solid = pdf_solid;
    path.travelled = 0.0;
}

// Russian roulette. Returns whether the path goes on, with the weight of those that do not.
bool survives(inout Path path, Sampler random) {
    if (!RAYS_FIND_LIGHT && bounces_of(path) >= view.max_bounces) return false;
    // A volume can make the throughput negative.
    float survival = min(max_component(abs(path.throughput)) / ROULETTE_THROUGHPUT, 1.0);
    if (bounces_of(path) <= 1u && survival > 0.0) survival = 1.0;
    path.throughput /= survival;
    return sample_1d(random, DECIDE_SURVIVAL) < survival;
}

#endif
