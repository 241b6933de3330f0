// Directional albedos, read from the tables that engine/render/src/materials/albedo.rs computes.
#ifndef ALBEDO_GLSL
#define ALBEDO_GLSL

#include <shared/AlbedoCell.glsl>
#include "lib/math.glsl"

uniform usamplerBuffer albedo_cells;

// A slice is a square of cells over sqrt(cosine) and roughness. A cell holds its own four corners,
// so a bilinear lookup is one fetch.
vec2 albedo_in_slice(uint table, uint size, uint slice, float cos_theta, float roughness) {
    vec2 position = vec2(safe_sqrt(cos_theta), roughness) * float(size);
    uvec2 cell = min(uvec2(position), size - 1u);
    vec2 t = position - vec2(cell);
    uint index = table + (slice * size + cell.y) * size + cell.x;
    uint corners[4] = fetch_AlbedoCell(albedo_cells, index).corners;
    vec2 smoother = mix(unpackUnorm2x16(corners[0]), unpackUnorm2x16(corners[1]), t.x);
    vec2 rougher = mix(unpackUnorm2x16(corners[2]), unpackUnorm2x16(corners[3]), t.x);
    return ALBEDO_RANGE * mix(smoother, rougher, t.y);
}

// Blends two of the `count` slices from `first`, at `depth` in [0, 1].
vec2 albedo_between_slices(uint table, uint size, uint first, uint count, float depth,
                           float cos_theta, float roughness) {
    float position = depth * float(count - 1u);
    uint slice = min(uint(position), count - 2u);
    return mix(albedo_in_slice(table, size, first + slice, cos_theta, roughness),
               albedo_in_slice(table, size, first + slice + 1u, cos_theta, roughness),
               position - float(slice));
}

// What one GGX reflection returns, and the part of it that Schlick's weight gives to f90.
struct GgxAlbedo {
    float total;
    float grazing;
};

GgxAlbedo ggx_albedo(float cos_theta, float roughness) {
    vec2 albedo = albedo_in_slice(GGX_TABLE, GGX_TABLE_SIZE, 0u, cos_theta, roughness);
    return GgxAlbedo(albedo.x, albedo.y);
}

GgxAlbedo anisotropic_ggx_albedo(vec3 wo, float roughness, float anisotropy) {
    float along_tangent = abs(wo.x) * inversesqrt(max(dot(wo.xy, wo.xy), 1e-20));
    float position = sqrt(along_tangent) * float(ANISOTROPIC_TABLE_AZIMUTHS - 1u);
    uint azimuth = min(uint(position), ANISOTROPIC_TABLE_AZIMUTHS - 2u);
    vec2 ends[2];
    [[unroll]] for (uint i = 0u; i < 2u; i++) {
        ends[i] = albedo_between_slices(ANISOTROPIC_TABLE, ANISOTROPIC_TABLE_SIZE,
                                        (azimuth + i) * ANISOTROPIC_TABLE_STRENGTHS,
                                        ANISOTROPIC_TABLE_STRENGTHS, anisotropy, wo.z, roughness);
    }
    vec2 albedo = mix(ends[0], ends[1], position - float(azimuth));
    return GgxAlbedo(albedo.x, albedo.y);
}

float sheen_albedo(float cos_theta, float roughness) {
    return albedo_in_slice(SHEEN_TABLE, SHEEN_TABLE_SIZE, 0u, cos_theta, roughness).x;
}

#endif
