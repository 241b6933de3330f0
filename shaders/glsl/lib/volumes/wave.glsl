// What the volumes' kernels add to the numbering of a wave's decisions and segments.
#ifndef VOLUMES_WAVE_GLSL
#define VOLUMES_WAVE_GLSL

#include "lib/path/wave.glsl"

// Well clear of the decisions that lights take.
const uint DECIDE_VOLUME = 64u;
const uint DECIDE_VOLUME_SHADOW = 65u;

// A walk through volumes takes several decisions, which it numbers from 0.
Sampler volume_sampler(uint slot, uint decision) {
    Sampler random = path_sampler(slot);
    return Sampler(random.reversed_index, hash(random.seed, decision));
}

// A light that is sampled in passing is a path's second shadow ray in one segment. It is dealt with
// apart, with the queues and random numbers of a segment that no path reaches.
uint passing_segment() { return view.max_bounces + 2u + FREE_SEGMENTS + wave.segment; }

bool is_in_passing() { return wave.segment >= view.max_bounces + 2u + FREE_SEGMENTS; }

#endif
