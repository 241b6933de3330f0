// Reading a `param image`. Images repeat, (0, 0) is their top left, and one that is not set is
// white. In a user's shader, `image` is the name of the type ImageRecord.
#ifndef STD_IMAGES_GLSL
#define STD_IMAGES_GLSL

#include "lib/material/image.glsl"

// Linear RGB and alpha from a picture stored as sRGB.
vec4 image_color(ImageRecord picture, vec2 uv) { return image_lookup(picture, uv, 0u, true); }

// The numbers as they are stored, from 0 to 1: for heights, masks and normals.
vec4 image_data(ImageRecord picture, vec2 uv) { return image_lookup(picture, uv, 0u, false); }

// In texels.
ivec2 image_size(ImageRecord picture) { return ivec2(picture.width, picture.height); }

// UVs at which a pattern appears `repeat` times, turned counter-clockwise by `rotation` radians,
// and read from `offset` on: the order of KHR_texture_transform.
vec2 place_uv(vec2 uv, vec2 repeat, vec2 offset, float rotation) {
    float c = cos(rotation), s = sin(rotation);
    return mat2(c, -s, s, c) * (uv * repeat) + offset;
}

vec2 place_uv(vec2 uv, vec2 repeat, vec2 offset) { return uv * repeat + offset; }

// A picture's colour, repeated, offset and tinted.
vec3 place_texture(ImageRecord picture, vec2 uv, vec2 repeat, vec2 offset, vec3 tint) {
    return tint * image_color(picture, place_uv(uv, repeat, offset)).rgb;
}

#endif
