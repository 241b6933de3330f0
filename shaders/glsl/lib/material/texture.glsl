// A material's textures: the UV set, KHR_texture_transform and the sampler of each slot.
// The scene defines TEXTURE_SLOTS and SAMPLER_MODES as the bits that any material uses.
#ifndef TEXTURE_GLSL
#define TEXTURE_GLSL

#include <shared/TextureRecord.glsl>
#include "lib/material/image.glsl"
#include "lib/surface_point.glsl"

uniform usamplerBuffer material_textures;

const uint SRGB_SLOTS = 1u << SLOT_BASE_COLOR | 1u << SLOT_SPECULAR_GLOSSINESS | 1u << SLOT_EMISSIVE
                      | 1u << SLOT_SPECULAR_COLOR | 1u << SLOT_DIFFUSE_TRANSMISSION_COLOR
                      | 1u << SLOT_SHEEN_COLOR;

// Whether `slot` is among `slots`. It is constantly false for a slot that no material has.
bool has_slot(uint slots, uint slot) { return (slots & uint(TEXTURE_SLOTS) & 1u << slot) != 0u; }

// The point's material must have that slot.
vec4 texture_lookup(SurfacePoint point, uint slot) {
    uint index = point.material * SLOT_COUNT + slot;
    TextureRecord record = fetch_TextureRecord(material_textures, index);
    vec2 uv = point.uv;
#if HAS_SEVERAL_UV_SETS
    if (record.uv_set != 0u) uv = point_uv(point, record.uv_set);
#endif
#if HAS_TEXTURE_TRANSFORMS
    uv = uv.x * record.u_axis + uv.y * record.v_axis + record.offset;
#endif
    return image_lookup(record.image, uv, record.sampling & uint(SAMPLER_MODES),
                        has_slot(SRGB_SLOTS, slot));
}

#endif
