// Reads and filters an image. Texels are RGBA8 in plain buffers, found by their device address,
// so any number of images of any size works without descriptor indexing.
#ifndef IMAGE_GLSL
#define IMAGE_GLSL

#include <shared/ImageRecord.glsl>
#include "lib/math.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer ImageTexel {
    uint rgba;
};

// The curved part is a least-squares fit to the standard's, within 5e-5 and exact at 1.
vec3 linear_from_srgb_texel(vec3 x) {
    vec3 bow = 0.00089 + x * (-0.965111 + x * (-0.462766
             + x * (0.293979 + x * (-0.221142 + x * 0.080959))));
    return mix(x + (1.0 - x) * bow, x * (1.0 / 12.92), lessThanEqual(x, vec3(0.04045)));
}

vec4 image_texel(ImageRecord image, uint x, uint y, bool srgb) {
    uint64_t offset = uint64_t(y * image.width + x) << 2;
    vec4 texel = unpackUnorm4x8(ImageTexel(image.address + offset).rgba);
    return vec4(srgb ? linear_from_srgb_texel(texel.rgb) : texel.rgb, texel.a);
}

// Two neighbouring texels along one axis, and the weight of the second.
struct TexelPair {
    uint first;
    uint second;
    float blend;
};

TexelPair texels_around(float u, uint size, bool mirrors, bool clamps, bool nearest) {
    u = clamps ? clamp(u, 0.0, 1.0) : mirrors ? 1.0 - abs(2.0 * fract(0.5 * u) - 1.0) : fract(u);
    float position = u * float(size) - (nearest ? 0.0 : 0.5);
    int last = int(size) - 1;
    ivec2 pair = int(floor(position)) + ivec2(0, 1);
    if (!clamps && !mirrors) pair = ivec2(pair.x < 0 ? last : pair.x, pair.y > last ? 0 : pair.y);
    pair = clamp(pair, 0, last);
    return TexelPair(pair.x, pair.y, nearest ? 0.0 : fract(position));
}

// Unlike mix(), exact between equal values: an alpha of 1 stays 1.
vec4 blend_texels(vec4 a, vec4 b, float t) {
    precise vec4 difference = b - a;
    return a + difference * t;
}

// `sampling` is a set of SAMPLER_ bits; 0 repeats and is bilinear. With `srgb`, colour is decoded
// before it is filtered. A UV that is not finite reads as 0.
vec4 image_lookup(ImageRecord image, vec2 uv, uint sampling, bool srgb) {
    if (!is_finite(vec3(uv, 0.0))) uv = vec2(0.0);
    bool nearest = (sampling & SAMPLER_NEAREST) != 0u;
    TexelPair x = texels_around(uv.x, image.width, (sampling & SAMPLER_MIRROR_U) != 0u,
                                (sampling & SAMPLER_CLAMP_U) != 0u, nearest);
    TexelPair y = texels_around(uv.y, image.height, (sampling & SAMPLER_MIRROR_V) != 0u,
                                (sampling & SAMPLER_CLAMP_V) != 0u, nearest);
    vec4 top = blend_texels(image_texel(image, x.first, y.first, srgb),
                            image_texel(image, x.second, y.first, srgb), x.blend);
    vec4 bottom = blend_texels(image_texel(image, x.first, y.second, srgb),
                               image_texel(image, x.second, y.second, srgb), x.blend);
    return blend_texels(top, bottom, y.blend);
}

#endif
