// Turns a material's record and textures into what the kernels ask of it.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

#include <shared/MaterialRecord.glsl>
#include "lib/material/surface.glsl"
#include "lib/material/texture.glsl"

uniform usamplerBuffer materials;

// The compiler drops the fetch of every row that the caller does not read.
MaterialRecord material_record(uint material) { return fetch_MaterialRecord(materials, material); }

// A set of MATERIAL_ bits.
uint material_flags(uint material) { return material_record(material).flags; }

// The share of rays that meet the surface: 0 or 1 for a mask.
float material_opacity(SurfacePoint point) {
    MaterialRecord record = material_record(point.material);
    if (HAS_ALPHA == 0 || (record.flags & MATERIAL_ALPHA) == 0u) return 1.0;
    float alpha = record.base_color.a * point.color.a;
    if (has_slot(record.slots, SLOT_BASE_COLOR)) alpha *= texture_lookup(point, SLOT_BASE_COLOR).a;
    bool masks = (record.flags & MATERIAL_MASK) != 0u;
    return masks ? float(alpha >= record.alpha_cutoff) : clamp(alpha, 0.0, 1.0);
}

// The inside of a solid.
struct Interior {
    vec3 absorption; // Per metre
    float ior;
    float dispersion;
};

Interior material_interior(uint material) {
    MaterialRecord record = material_record(material);
    return Interior(record.absorption, record.ior, HAS_DISPERSION != 0 ? record.dispersion : 0.0);
}

// The surface before its textures. What no material uses is left at a constant.
Surface untextured_surface(MaterialRecord record, SurfacePoint point) {
    Surface m;
    m.base_color = record.base_color.rgb * clamp(point.color.rgb, 0.0, 1.0);
    m.metallic = record.metallic;
    m.roughness = record.roughness;
    m.normal = point.normal;
    m.emission = HAS_EMISSION != 0 ? record.emission : vec3(0.0);
    m.occlusion = 1.0;
    m.ior = record.ior;
    m.specular = record.specular;
    m.specular_color = record.specular_color;
    m.transmission = HAS_SPECULAR_TRANSMISSION != 0 ? record.transmission : 0.0;
    m.thickness = record.thickness;
    m.attenuation_color = record.attenuation_color;
    m.attenuation_distance = record.attenuation_distance;
    m.dispersion = record.dispersion;
    m.diffuse_transmission = HAS_DIFFUSE_TRANSMISSION != 0 ? record.diffuse_transmission : 0.0;
    m.diffuse_transmission_color = record.diffuse_transmission_color;
    m.clearcoat = HAS_CLEARCOAT != 0 ? record.clearcoat : 0.0;
    m.clearcoat_roughness = record.clearcoat_roughness;
    m.clearcoat_normal = point.normal;
    m.sheen_color = HAS_SHEEN != 0 ? record.sheen_color : vec3(0.0);
    m.sheen_roughness = record.sheen_roughness;
    m.anisotropy = HAS_ANISOTROPY != 0 ? record.anisotropy : 0.0;
    m.anisotropy_direction = mat2x3(point.tangent, point.bitangent) * record.anisotropy_axis;
    m.iridescence = HAS_IRIDESCENCE != 0 ? record.iridescence : 0.0;
    m.iridescence_ior = record.iridescence_ior;
    m.iridescence_thickness = record.iridescence_thickness_max;
    return m;
}

vec3 mapped_normal(SurfacePoint point, vec3 texel, float scale) {
    vec3 tilted = (2.0 * texel - 1.0) * vec3(scale, scale, 1.0);
    return normalize_or(mat3(point.tangent, point.bitangent, point.normal) * tilted, point.normal);
}

// The texel's direction, turned further by the material's own.
vec3 mapped_direction(SurfacePoint point, vec2 texel, vec2 axis) {
    vec2 direction = mat2(axis, -axis.y, axis.x) * (2.0 * texel - 1.0);
    return normalize_or(mat2x3(point.tangent, point.bitangent) * direction, point.tangent);
}

// `slot` is a set with one member.
void apply_texel(inout Surface m, MaterialRecord record, SurfacePoint point, uint slot,
                 vec4 texel) {
    if (has_slot(slot, SLOT_BASE_COLOR)) m.base_color *= texel.rgb;
    if (has_slot(slot, SLOT_METALLIC_ROUGHNESS)) {
        m.roughness *= texel.g;
        m.metallic *= texel.b;
    }
    if (has_slot(slot, SLOT_SPECULAR_GLOSSINESS)) {
        m.specular_color *= texel.rgb;
        m.roughness = 1.0 - (1.0 - m.roughness) * texel.a;
    }
    if (has_slot(slot, SLOT_NORMAL)) {
        m.normal = mapped_normal(point, texel.rgb, record.normal_scale);
    }
    if (has_slot(slot, SLOT_OCCLUSION)) m.occlusion = mix(1.0, texel.r, record.occlusion_strength);
    if (has_slot(slot, SLOT_EMISSIVE)) m.emission *= texel.rgb;
    if (has_slot(slot, SLOT_SPECULAR)) m.specular *= texel.a;
    if (has_slot(slot, SLOT_SPECULAR_COLOR)) m.specular_color *= texel.rgb;
    if (has_slot(slot, SLOT_TRANSMISSION)) m.transmission *= texel.r;
    if (has_slot(slot, SLOT_DIFFUSE_TRANSMISSION)) m.diffuse_transmission *= texel.a;
    if (has_slot(slot, SLOT_DIFFUSE_TRANSMISSION_COLOR)) m.diffuse_transmission_color *= texel.rgb;
    if (has_slot(slot, SLOT_CLEARCOAT)) m.clearcoat *= texel.r;
    if (has_slot(slot, SLOT_CLEARCOAT_ROUGHNESS)) m.clearcoat_roughness *= texel.g;
    if (has_slot(slot, SLOT_CLEARCOAT_NORMAL)) {
        m.clearcoat_normal = mapped_normal(point, texel.rgb, record.clearcoat_normal_scale);
    }
    if (has_slot(slot, SLOT_SHEEN_COLOR)) m.sheen_color *= texel.rgb;
    if (has_slot(slot, SLOT_SHEEN_ROUGHNESS)) m.sheen_roughness *= texel.a;
    if (has_slot(slot, SLOT_ANISOTROPY)) {
        m.anisotropy *= texel.b;
        m.anisotropy_direction = mapped_direction(point, texel.rg, record.anisotropy_axis);
    }
    if (has_slot(slot, SLOT_IRIDESCENCE)) m.iridescence *= texel.r;
    if (has_slot(slot, SLOT_IRIDESCENCE_THICKNESS)) {
        m.iridescence_thickness =
            mix(record.iridescence_thickness_min, record.iridescence_thickness_max, texel.g);
    }
}

// The surface with only the textures in `wanted`, a set of slots. One loop serves them all, so a
// kernel holds one copy of the filter, and threads share its trips whatever their materials.
Surface material_surface_with(SurfacePoint point, bool from_behind, uint wanted) {
    MaterialRecord record = material_record(point.material);
    Surface m = untextured_surface(record, point);
    uint pending = record.slots & uint(TEXTURE_SLOTS) & wanted;
    // On lavapipe a `while` loop would make one more, idle trip.
    if (pending != 0u) do {
        uint slot = findLSB(pending);
        apply_texel(m, record, point, 1u << slot & wanted, texture_lookup(point, slot));
        pending &= pending - 1u;
    } while (pending != 0u);
    if (from_behind) {
        m.normal = -m.normal;
        m.clearcoat_normal = -m.clearcoat_normal;
    }
    return m;
}

// All that a path tracer needs. It finds occlusion by itself, so it skips that map.
Surface material_surface(SurfacePoint point, bool from_behind) {
    return material_surface_with(point, from_behind, ~(1u << SLOT_OCCLUSION));
}

// The radiance that leaves toward `wo`.
vec3 material_emission(SurfacePoint point, vec3 wo) {
    const uint SLOTS = 1u << SLOT_EMISSIVE | 1u << SLOT_CLEARCOAT | 1u << SLOT_CLEARCOAT_NORMAL;
    return surface_emission(material_surface_with(point, false, SLOTS), wo);
}

#endif
