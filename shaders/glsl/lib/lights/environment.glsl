// The environment: its radiance, and sampling by hierarchical warping (Clarberg et al. 2005).
// engine/render/src/lights/environment/pyramid.rs builds the pyramid and describes it.
#ifndef LIGHTS_ENVIRONMENT_GLSL
#define LIGHTS_ENVIRONMENT_GLSL

#include <shared/EnvironmentLight.glsl>
#include "lib/lights/incident.glsl"

layout(scalar) readonly buffer EnvironmentBlock { EnvironmentLight environment; };
uniform usamplerBuffer environment_texels;
uniform usamplerBuffer environment_pyramid;

vec3 turn_about_y(vec3 v, float cosine, float sine) {
    return vec3(cosine * v.x + sine * v.z, v.y, cosine * v.z - sine * v.x);
}

vec3 environment_from_world(vec3 v) {
    return turn_about_y(v, environment.rotation.x, -environment.rotation.y);
}

vec2 environment_uv(vec3 direction) {
    vec3 d = environment_from_world(direction);
    float sin_theta = length(d.xz);
    // atan(0, 0) is undefined, and acos() is coarse near the poles.
    float phi = sin_theta > 0.0 ? atan(d.z, d.x) : 0.0;
    return vec2(0.5 + phi / TAU, atan(sin_theta, d.y) * INV_PI);
}

// Three floats without sign, cut to 21 or 22 bits, in two words. Two texels share a fetch.
vec3 environment_texel(uint x, uint y) {
    uint index = y * environment.size.x + x;
    uvec4 pair = texelFetch(environment_texels, int(index >> 1));
    uvec2 words = (index & 1u) == 0u ? pair.xy : pair.zw;
    uvec2 low = words & 0x7ffu;
    return uintBitsToFloat(uvec3((words >> 11) << 10, (low.x << 20) | (low.y << 9)));
}

vec3 environment_radiance_at(vec2 uv) {
    ivec2 last = ivec2(environment.size) - 1;
    vec2 position = uv * vec2(environment.size) - 0.5;
    vec2 f = fract(position);
    ivec2 low = clamp(ivec2(floor(position)), ivec2(-1), last);
    uint left = low.x < 0 ? last.x : low.x;
    uint right = low.x == last.x ? 0 : low.x + 1;
    uint top = max(low.y, 0);
    uint bottom = min(low.y + 1, last.y);
    vec3 upper = mix(environment_texel(left, top), environment_texel(right, top), f.x);
    vec3 lower = mix(environment_texel(left, bottom), environment_texel(right, bottom), f.x);
    return environment.scale * mix(upper, lower, f.y);
}

vec3 environment_radiance(vec3 direction) {
#if HAS_ENVIRONMENT_MAP
    return environment_radiance_at(environment_uv(direction));
#else
    return environment.scale;
#endif
}

#if SAMPLES_ENVIRONMENT

uint pyramid_level_size(uint level) { return (((1u << level) >> 1) + 1u) << level; }

// The weights of a cell's quarters, or of a patch's corners: the upper two, then the lower two.
vec4 pyramid_node(uint level_start, uint level, uvec2 cell) {
    return uintBitsToFloat(texelFetch(environment_pyramid, int(level_start + (cell.y << level) + cell.x)));
}

// Where the coarse levels that are weighted for this receiver's normal begin.
uint pyramid_bin_start(Receiver receiver) {
    vec3 normal = environment_from_world(receiver.normal);
    vec2 octahedral = unpackSnorm2x16(pack_direction(normal));
    uvec2 grid = uvec2((0.5 + 0.5 * octahedral) * float(ENVIRONMENT_BIN_GRID - 1u) + 0.5);
    uint bin = takes_any_side(receiver) ? ENVIRONMENT_BIN_ANY_SIDE : grid.y * ENVIRONMENT_BIN_GRID + grid.x;
    return bin * ENVIRONMENT_NODES_PER_BIN;
}

// The patches come first after the bins, so that the pdf finds them without a walk.
const uint PYRAMID_PATCHES_START = (ENVIRONMENT_BIN_ANY_SIDE + 1u) * ENVIRONMENT_NODES_PER_BIN;

vec2 pyramid_grid_size() { return vec2(uvec2(2u, 1u) << (environment.levels - 1u)); }

// Picks the second of two weights or not, and stretches `u` back over [0, 1).
bool warp_choice(vec2 weights, inout float u) {
    float target = u * (weights.x + weights.y);
    bool second = target >= weights.x;
    float within = second ? target - weights.x : target;
    u = min(within / max(second ? weights.y : weights.x, LEAST_WEIGHT), BELOW_ONE);
    return second;
}

// Steps into one quarter of `cell`, and returns its weight.
float warp_quarter(vec4 weights, inout uvec2 cell, inout vec2 u) {
    bool right = warp_choice(weights.xy + weights.zw, u.x);
    vec2 column = right ? weights.yw : weights.xz;
    bool lower = warp_choice(column, u.y);
    cell = 2u * cell + uvec2(right, lower);
    return lower ? column.y : column.x;
}

// Inverts the distribution whose density runs linearly between two values.
float warp_linear(vec2 ends, float u) {
    float root = ends.x + sqrt(mix(ends.x * ends.x, ends.y * ends.y, u));
    return min(u * (ends.x + ends.y) / max(root, LEAST_WEIGHT), BELOW_ONE);
}

float patch_pdf_solid(float tile_pmf, vec4 corners, vec2 within, float sin_theta) {
    vec2 column = mix(corners.xz, corners.yw, within.x);
    return sin_theta > 1e-6 ? tile_pmf * mix(column.x, column.y, within.y) / sin_theta : 0.0;
}

IncidentLight sample_environment(Receiver receiver, vec2 u) {
    uvec2 cell = uvec2(0u);
    uint start = pyramid_bin_start(receiver);
    float tile_pmf;
    [[unroll]] for (uint level = 0u; level < ENVIRONMENT_TILE_LEVEL; level++) {
        tile_pmf = warp_quarter(pyramid_node(start, level, cell), cell, u);
        start += pyramid_level_size(level);
    }
    start = PYRAMID_PATCHES_START + pyramid_level_size(environment.levels);
    uint level = ENVIRONMENT_TILE_LEVEL;
    do {
        warp_quarter(pyramid_node(start, level, cell), cell, u);
        start += pyramid_level_size(level);
    } while (++level < environment.levels);

    vec4 corners = pyramid_node(PYRAMID_PATCHES_START, environment.levels, cell);
    vec2 within;
    within.x = warp_linear(corners.xy + corners.zw, u.x);
    within.y = warp_linear(mix(corners.xz, corners.yw, within.x), u.y);
    vec2 uv = (vec2(cell) + within + vec2(0.5, -0.5)) / pyramid_grid_size();
    uv.x = fract(uv.x);

    // Past a pole the sine is negative, and the sample is dropped.
    float sin_theta = sin(PI * uv.y);
    float phi = TAU * (uv.x - 0.5);
    vec3 direction = vec3(sin_theta * cos(phi), cos(PI * uv.y), sin_theta * sin(phi));
    direction = turn_about_y(normalize(direction), environment.rotation.x, environment.rotation.y);
    float pdf_solid = patch_pdf_solid(tile_pmf, corners, within, sin_theta);
    return IncidentLight(direction, FAR_AWAY, environment_radiance_at(uv), pdf_solid, false);
}

float environment_pdf_solid(Receiver receiver, vec3 direction) {
    vec2 size = pyramid_grid_size();
    vec2 position = environment_uv(direction) * size + vec2(size.x - 0.5, 0.5);
    uvec2 cell = uvec2(uint(position.x) & (uint(size.x) - 1u), min(uint(position.y), uint(size.y)));
    vec4 corners = pyramid_node(PYRAMID_PATCHES_START, environment.levels, cell);

    const uint PARENT_LEVEL = ENVIRONMENT_TILE_LEVEL - 1u;
    uint start = pyramid_bin_start(receiver) + ENVIRONMENT_NODES_PER_BIN - pyramid_level_size(PARENT_LEVEL);
    uvec2 tile = cell >> (environment.levels - ENVIRONMENT_TILE_LEVEL);
    vec4 pmfs = pyramid_node(start, PARENT_LEVEL, tile >> 1);
    vec2 row = (tile.y & 1u) == 0u ? pmfs.xy : pmfs.zw;
    float tile_pmf = (tile.x & 1u) == 0u ? row.x : row.y;
    return patch_pdf_solid(tile_pmf, corners, fract(position), length(direction.xz));
}

#else

IncidentLight sample_environment(Receiver receiver, vec2 u) { return NO_LIGHT; }
float environment_pdf_solid(Receiver receiver, vec3 direction) { return 0.0; }

#endif
#endif
