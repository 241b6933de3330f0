// Loads and stores the entries of the queue of hits.
#ifndef HITS_GLSL
#define HITS_GLSL

#include <shared/Hit.glsl>
#include "lib/geometry/tables.glsl"
#include "lib/path/queues.glsl"
#include "lib/path/record.glsl"

uniform usamplerBuffer hits;
layout(scalar) writeonly buffer NewHits { uint64_t new_hits[]; };

const uint HIT_WORDS = HAS_INSTANCES != 0 ? 3u : 2u;

Hit load_hit(uint index) {
    Hit hit = fetch_Hit_at(hits, index * ((HIT_WORDS + 1u) / 2u));
    if (HAS_INSTANCES == 0) hit.first_part = 0u;
    return hit;
}

void enqueue_hit(uint path, RayHit found) {
    Hit hit = Hit(path, found.triangle, found.weights, found.first_part, uint[](0u, 0u, 0u));
    uint index = enqueue(QUEUE_HITS);
    STORE_RECORD(new_hits, index, words_of_Hit(hit), HIT_WORDS)
}

#endif
