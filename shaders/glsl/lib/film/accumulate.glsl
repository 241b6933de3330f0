// The body of the kernels that add a wave's paths to one layer of the film.
//
// Such a kernel first defines TEXELS, the vec4s in one pixel of its layer, and
// `void terms_of(uint slot, out vec4 terms[TEXELS])`, which gives what one path adds to them.
#ifndef FILM_ACCUMULATE_GLSL
#define FILM_ACCUMULATE_GLSL

#include "lib/path/wave.glsl"

// By address, since a large layer is more than a storage block can hold; and in 64-bit words, since
// lavapipe gathers and scatters each component apart.
layout(buffer_reference, scalar, buffer_reference_align = 16) buffer LayerEntry { uint64_t words[2 * TEXELS]; };

vec2 floats_of(uint64_t word) { return uintBitsToFloat(uvec2(uint(word), uint(word >> 32))); }
uint64_t word_of(vec2 floats) { return uint64_t(floatBitsToUint(floats.x)) | uint64_t(floatBitsToUint(floats.y)) << 32; }

void load_entry(LayerEntry entry, out vec4 texels[TEXELS]) {
    [[unroll]] for (int i = 0; i < TEXELS; i++) {
        texels[i] = vec4(floats_of(entry.words[2 * i]), floats_of(entry.words[2 * i + 1]));
    }
}

void store_entry(LayerEntry entry, vec4 texels[TEXELS]) {
    [[unroll]] for (int i = 0; i < TEXELS; i++) {
        entry.words[2 * i] = word_of(texels[i].xy);
        entry.words[2 * i + 1] = word_of(texels[i].zw);
    }
}

// Kahan's summation (1965). `precise` keeps a driver from simplifying the excess to zero.
void add_compensated(inout vec4 sum, inout vec4 excess, vec4 term) {
    precise vec4 corrected = term - excess;
    precise vec4 rounded = sum + corrected;
    precise vec4 error = (rounded - sum) - corrected;
    sum = rounded;
    excess = wave.compensates != 0u ? error : vec4(0.0);
}

// The place in the film of the wave's `nth` pixel.
uint film_index(uint nth) {
    uvec2 pixel = wave_pixel(nth);
    return (pixel.y - wave.first_row) * view.size.x + pixel.x;
}

void accumulate(uint nth) {
    uint64_t offset = uint64_t(film_index(nth)) * (16 * TEXELS);
    vec4 sums[TEXELS], excesses[TEXELS];
    load_entry(LayerEntry(wave.sums + offset), sums);
    [[unroll]] for (int i = 0; i < TEXELS; i++) excesses[i] = vec4(0.0);
    if (wave.compensates != 0u) load_entry(LayerEntry(wave.excesses + offset), excesses);

    // One by one and in order, so that the sums do not depend on how samples fell into waves.
    uint slot = nth << wave.log2_samples;
    uint end = slot + (1u << wave.log2_samples);
    do {
        vec4 terms[TEXELS];
        terms_of(slot, terms);
        [[unroll]] for (int i = 0; i < TEXELS; i++) add_compensated(sums[i], excesses[i], terms[i]);
    } while (++slot < end);

    store_entry(LayerEntry(wave.sums + offset), sums);
    if (wave.compensates != 0u) store_entry(LayerEntry(wave.excesses + offset), excesses);
}

#endif
