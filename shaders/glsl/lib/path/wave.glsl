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

// The decisions of one segment of a path.
const uint DECIDE_PIXEL = 0u;
const uint DECIDE_LENS = 1u;
const uint DECIDE_WAVELENGTH = 2u;
const uint DECIDE_BOUNCE = 3u;
const uint DECIDE_SURVIVAL = 4u;
const uint DECIDE_SHADOW = 5u;
const uint DECIDE_KIND_OF_LIGHT = 6u;
const uint DECIDE_LIGHT = 7u; // And those that follow, one for each candidate

// Bits 0, 2 and 4 of `bits`, side by side.
uint even_bits(uint bits) { return (bits & 1u) | (bits >> 1 & 2u) | (bits >> 2 & 4u); }

// The place of the wave's `nth` pixel, which may lie past the image's edge. Neighbours within a tile
// keep rays coherent. Tiles follow each other far apart, so every wave, and every thread's share of
// it, is a fair sample of the image and takes about as long as the last.
uvec2 wave_pixel(uint nth) {
    uint pixel = wave.first_pixel + nth;
    uint tile = pixel / (TILE_SIDE * TILE_SIDE) * view.tile_stride % view.tile_count;
    uint row = tile / view.tiles_across;
    return uvec2(tile - row * view.tiles_across, row) * TILE_SIDE + uvec2(even_bits(pixel), even_bits(pixel >> 1));
}

Sampler path_sampler(uint slot, uint segment) {
    uint pixel = wave.first_pixel + (slot >> wave.log2_samples);
    uint index = wave.first_sample + (slot & ((1u << wave.log2_samples) - 1u));
    return Sampler(bitfieldReverse(index), hash(pixel, hash(view.seed, segment)));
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
