// The environment, convolved with a cosine. engine/render/src/lights/environment/ambient.rs makes the table.
#ifndef LIGHTS_AMBIENT_GLSL
#define LIGHTS_AMBIENT_GLSL

#include "lib/lights/environment.glsl"

uniform usamplerBuffer ambient_table;

vec3 ambient_entry(uvec2 at) {
    return uintBitsToFloat(texelFetch(ambient_table, int(at.y * (2u * AMBIENT_ROWS + 1u) + at.x)).rgb);
}

// What a white Lambertian surface would reflect of the environment if nothing stood in the way.
vec3 ambient_radiance(vec3 normal) {
#if HAS_ENVIRONMENT_MAP
    const uvec2 CELLS = uvec2(2u, 1u) * AMBIENT_ROWS;
    vec2 position = clamp(environment_uv(normal), 0.0, BELOW_ONE) * vec2(CELLS);
    uvec2 cell = min(uvec2(position), CELLS - 1u);
    vec2 f = position - vec2(cell);
    vec3 upper = mix(ambient_entry(cell), ambient_entry(cell + uvec2(1u, 0u)), f.x);
    vec3 lower = mix(ambient_entry(cell + uvec2(0u, 1u)), ambient_entry(cell + 1u), f.x);
    return environment.scale * mix(upper, lower, f.y);
#else
    return environment.scale;
#endif
}

#endif
