// What the kernels between the film and the tone map share: which pixel a thread has, and its outputs.
#ifndef SWEEP_GLSL
#define SWEEP_GLSL

#include "lib/display/exposure.glsl"
#include <shared/FinishPass.glsl>

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform Push { FinishPass pass; };

// By address, since a large picture is more than a storage block can hold.
layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer LayerEntry { vec4 value; };
layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer PictureEntry { FilmPixel pixel; };

// Finds this thread's pixel, if it has one. Runs follow each other far apart, so that every band is
// a fair sample of the picture and takes about as long as the last.
bool swept_pixel(out uint pixel) {
    const uint RUN_STRIDE = 128u; // Coprime to an odd number of runs
    uint thread = pass.film.first + gl_GlobalInvocationID.x;
    pixel = thread / SWEEP_RUN * RUN_STRIDE % pass.runs * SWEEP_RUN + thread % SWEEP_RUN;
    return gl_GlobalInvocationID.x < pass.film.count && pixel < pass.pixels;
}

ivec2 coord_of(uint pixel, ivec2 size) { return ivec2(pixel % uint(size.x), pixel / uint(size.x)); }
ivec2 coord_of(uint pixel) { return coord_of(pixel, ivec2(pass.film.size)); }

// Outside the picture, of the nearest pixel.
int index_of(ivec2 coord, ivec2 size) {
    ivec2 inside = clamp(coord, ivec2(0), size - 1);
    return inside.y * size.x + inside.x;
}
int index_of(ivec2 coord) { return index_of(coord, ivec2(pass.film.size)); }

void store_layer(uint index, vec4 value) { LayerEntry(pass.layer + uint64_t(index) * 16).value = value; }

void store_picture(uint pixel, vec3 radiance, float alpha) {
    PictureEntry entry = PictureEntry(pass.picture + uint64_t(pixel) * pass.film.pixel_bytes);
    entry.pixel = FilmPixel(radiance, 0.0, vec3(0.0), alpha);
}

#endif
