// What the denoiser knows of a pixel's surface, in one texel.
#ifndef DENOISE_FEATURES_GLSL
#define DENOISE_FEATURES_GLSL

#include "lib/display/sweep.glsl"

uniform usamplerBuffer features;
layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer FeatureEntry { uvec4 bits; };

struct Features {
    vec3 normal;      // A mean, which is short where the pixel's normals differ
    float log_depth;
    vec2 slope;       // Of log_depth, per pixel
    float modulation; // Its luminance
    float clarity;    // How far the guides are relied on: 1, but less in volumes and out of focus
};

// So that the split and the join work with the same number.
float storable_clarity(float clarity) { return round(clarity * 255.0) / 255.0; }

void store_features(uint pixel, Features f) {
    FeatureEntry(pass.features + uint64_t(pixel) * 16).bits =
        uvec4(packUnorm4x8(vec4(0.5 + 0.5 * f.normal, f.clarity)), floatBitsToUint(f.log_depth),
              packSnorm2x16(f.slope), floatBitsToUint(f.modulation));
}

Features features_at(int pixel) {
    uvec4 bits = texelFetch(features, pixel);
    vec4 bytes = unpackUnorm4x8(bits.x);
    return Features(2.0 * bytes.xyz - 1.0, uintBitsToFloat(bits.y), unpackSnorm2x16(bits.z),
                    uintBitsToFloat(bits.w), bytes.w);
}

#endif
