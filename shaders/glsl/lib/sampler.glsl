// Owen-scrambled Sobol points, after Burley 2020, "Practical hash-based Owen scrambling".
//
// Every decision on a path draws from its own shuffled copy of the first one or two Sobol
// dimensions, so any power of two of a pixel's samples is stratified in each decision.
#ifndef SAMPLER_GLSL
#define SAMPLER_GLSL

#include "lib/math.glsl"

struct Sampler {
    uint reversed_index; // The sample's number, with its bits in reverse
    uint seed;           // Differs between pixels, and between the segments of a path
};

// The constants are those of Wellons's "lowbias32" search.
uint hash(uint x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

uint hash(uint a, uint b) { return hash(a + hash(b + 0x9e3779b9u)); }

float unit_float(uint bits) { return float(int(bits >> 8)) * (1.0 / 16777216.0); }

// Flips each bit depending on those below it: an Owen scramble of a number whose bits are in
// reverse. The constants are from Vegdahl 2021, "Building a better LK hash".
uint scramble_reversed(uint x, uint seed) {
    x ^= x * 0x3d20adeau;
    x += seed;
    x *= seed >> 16 | 1u;
    x ^= x * 0x05526c56u;
    return x ^ x * 0x53a22864u;
}

// The second Sobol dimension, in reverse. Its matrix is Pascal's triangle modulo 2.
uint pascal_product(uint x) {
    x ^= x >> 1 & 0x55555555u;
    x ^= x >> 2 & 0x33333333u;
    x ^= x >> 4 & 0x0f0f0f0fu;
    x ^= x >> 8 & 0x00ff00ffu;
    return x ^ x >> 16;
}

float sample_1d(Sampler random, uint decision) {
    uint seed = hash(random.seed, decision);
    uint index = bitfieldReverse(scramble_reversed(random.reversed_index, seed));
    return unit_float(bitfieldReverse(scramble_reversed(index, hash(seed))));
}

vec2 sample_2d(Sampler random, uint decision) {
    uint seed = hash(random.seed, decision);
    uint index = bitfieldReverse(scramble_reversed(random.reversed_index, seed));
    uint x = scramble_reversed(index, hash(seed));
    uint y = scramble_reversed(pascal_product(index), hash(~seed));
    return vec2(unit_float(bitfieldReverse(x)), unit_float(bitfieldReverse(y)));
}

// Bits without any stratification.
uint random_bits(Sampler random, uint decision) {
    return hash(hash(random.seed, decision) ^ random.reversed_index);
}

#endif
