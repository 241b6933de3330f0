// The paths in flight: which pixel and sample each slot stands for, and what it has gathered.
#ifndef WAVE_GLSL
#define WAVE_GLSL

#include <shared/PathResult.glsl>
#include <shared/Queue.glsl>
#include <shared/View.glsl>
#include <shared/Wave.glsl>
#include "lib/sampler.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(push_constant, scalar) uniform WaveBlock { Wave wave; };
layout(scalar) readonly buffer ViewBlock { View view; };
layout(scalar) buffer Results { PathResult results[]; };
layout(scalar) readonly buffer Roster { uint roster[]; };
#if IS_ADAPTIVE
layout(scalar) readonly buffer Lags { uint lags[]; };
#endif

// The decisions of one segment of a path.
const uint DECIDE_PIXEL = 0u;
const uint DECIDE_LENS = 1u;
const uint DECIDE_WAVELENGTH = 2u;
const uint DECIDE_BOUNCE = 3u;
const uint DECIDE_SURVIVAL = 4u;
const uint DECIDE_SHADOW = 5u;
const uint DECIDE_KIND_OF_LIGHT = 6u;
const uint DECIDE_LIGHT = 7u; // And those that follow, one for each candidate

// The place in the image of the wave's `nth` pixel.
uvec2 wave_pixel(uint nth) {
    uint place = roster[wave.first_pixel + nth];
    return uvec2(place & 0xffffu, place >> 16);
}

// A pixel's samples depend on its place in the image alone, and not on the region or the wave.
Sampler path_sampler(uint slot, uint segment) {
    uint entry = wave.first_pixel + (slot >> wave.log2_samples);
    uint index = wave.first_sample + (slot & ((1u << wave.log2_samples) - 1u));
#if IS_ADAPTIVE
    index -= lags[entry];
#endif
    return Sampler(bitfieldReverse(index), hash(roster[entry], hash(view.seed, segment)));
}

Sampler path_sampler(uint slot) { return path_sampler(slot, wave.segment); }

// Independent of the alpha decisions on the path's own ray.
Sampler shadow_sampler(uint slot) {
    Sampler random = path_sampler(slot);
    return Sampler(random.reversed_index, hash(random.seed, DECIDE_SHADOW));
}

// A path has one ray in any dispatch, so this needs no atomic.
void add_radiance(uint slot, vec3 radiance) { results[slot].radiance += radiance; }

#endif
