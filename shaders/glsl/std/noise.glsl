// Smooth noise, with features about one unit wide. It is the same on every device.
#ifndef STD_NOISE_GLSL
#define STD_NOISE_GLSL

// Random bits for a lattice point: pcg3d, of Jarzynski and Olano 2020.
uvec3 std_hash(ivec3 point) {
    uvec3 v = uvec3(point) * 1664525u + 1013904223u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> 16u;
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    return v;
}

// Three numbers in [0, 1) for a lattice point.
vec3 std_random(ivec3 point) { return vec3(std_hash(point) >> 8u) * (1.0 / 16777216.0); }

// Has no first or second derivative at 0 and 1 (Perlin 2002), so bumps show no seams.
vec3 std_fade(vec3 f) { return f * f * f * (f * (f * 6.0 - 15.0) + 10.0); }

// Blends the corners of a cell, whose z = 0 and z = 1 faces are listed in rows.
float std_blend_corners(vec4 near, vec4 far, vec3 f) {
    vec3 weight = std_fade(f);
    vec4 face = mix(near, far, weight.z);
    vec2 edge = mix(face.xy, face.zw, weight.y);
    return mix(edge.x, edge.y, weight.x);
}

vec4 std_face_values(ivec3 cell) {
    return vec4(std_random(cell).x, std_random(cell + ivec3(1, 0, 0)).x,
                std_random(cell + ivec3(0, 1, 0)).x, std_random(cell + ivec3(1, 1, 0)).x);
}

float std_ramp(ivec3 cell, vec3 f, ivec3 corner) {
    return dot(2.0 * std_random(cell + corner) - 1.0, f - vec3(corner));
}

vec4 std_face_ramps(ivec3 cell, vec3 f, int z) {
    return vec4(std_ramp(cell, f, ivec3(0, 0, z)), std_ramp(cell, f, ivec3(1, 0, z)),
                std_ramp(cell, f, ivec3(0, 1, z)), std_ramp(cell, f, ivec3(1, 1, z)));
}

// In [0, 1]: random values at whole coordinates, blended.
float value_noise(vec3 p) {
    ivec3 cell = ivec3(floor(p));
    return std_blend_corners(std_face_values(cell), std_face_values(cell + ivec3(0, 0, 1)), p - floor(p));
}

// In [-1, 1]: random slopes at whole coordinates, where it is 0 (Perlin 1985).
float gradient_noise(vec3 p) {
    const float SPREAD = 1.4; // Fills the range as Perlin's own gradients, of length sqrt(2), do
    ivec3 cell = ivec3(floor(p));
    vec3 f = p - floor(p);
    float value = std_blend_corners(std_face_ramps(cell, f, 0), std_face_ramps(cell, f, 1), f);
    return clamp(SPREAD * value, -1.0, 1.0);
}

vec3 std_face_vector(ivec3 cell, vec2 weight) {
    return mix(mix(std_random(cell), std_random(cell + ivec3(1, 0, 0)), weight.x),
               mix(std_random(cell + ivec3(0, 1, 0)), std_random(cell + ivec3(1, 1, 0)), weight.x), weight.y);
}

// In [-1, 1]: three unrelated value noises for the price of one. Their lattice is askew, so that
// no wall or floor lines up with it.
vec3 vector_noise(vec3 p) {
    const mat3 ASKEW = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);
    p = ASKEW * p;
    ivec3 cell = ivec3(floor(p));
    vec3 weight = std_fade(p - floor(p));
    vec3 near = std_face_vector(cell, weight.xy), far = std_face_vector(cell + ivec3(0, 0, 1), weight.xy);
    return 2.0 * mix(near, far, weight.z) - 1.0;
}

const int STD_MAX_OCTAVES = 16;                         // Finer ones are below a float's precision
const vec3 STD_OCTAVE_SHIFT = vec3(17.31, 5.73, 11.17); // Keeps the octaves' lattices from lining up

// The weighted means of the octaves' values and of their magnitudes.
vec2 std_octaves(vec3 p, int octaves, float lacunarity, float gain) {
    vec3 sum = vec3(0.0);
    float weight = 1.0;
    int left = min(octaves, STD_MAX_OCTAVES);
    do {
        float value = gradient_noise(p);
        sum += weight * vec3(value, abs(value), 1.0);
        p = p * lacunarity + STD_OCTAVE_SHIFT;
        weight *= gain;
    } while (--left > 0);
    return sum.xy / sum.z;
}

// In [-1, 1]: fractional Brownian motion. Each octave of gradient noise is `lacunarity` times as
// fine as the one before, and `gain` times as strong.
float fbm(vec3 p, int octaves, float lacunarity, float gain) {
    return std_octaves(p, octaves, lacunarity, gain).x;
}

// In [0, 1]: like fbm(), but of magnitudes, which leaves creases.
float turbulence(vec3 p, int octaves, float lacunarity, float gain) {
    return std_octaves(p, octaves, lacunarity, gain).y;
}

// In [-1, 1]: octaves of vector_noise().
vec3 vector_fbm(vec3 p, int octaves, float lacunarity, float gain) {
    vec4 sum = vec4(0.0);
    float weight = 1.0;
    int left = min(octaves, STD_MAX_OCTAVES);
    do {
        sum += weight * vec4(vector_noise(p), 1.0);
        p = p.yzx * lacunarity + STD_OCTAVE_SHIFT;
        weight *= gain;
    } while (--left > 0);
    return sum.xyz / sum.w;
}

vec3 vector_fbm(vec3 p, int octaves) { return vector_fbm(p, octaves, 2.0, 0.5); }
float fbm(vec3 p, int octaves) { return fbm(p, octaves, 2.0, 0.5); }
float turbulence(vec3 p, int octaves) { return turbulence(p, octaves, 2.0, 0.5); }

// In the plane.
float value_noise(vec2 p) { return value_noise(vec3(p, 0.0)); }
float gradient_noise(vec2 p) { return gradient_noise(vec3(p, 0.0)); }
float fbm(vec2 p, int octaves) { return fbm(vec3(p, 0.0), octaves); }
float turbulence(vec2 p, int octaves) { return turbulence(vec3(p, 0.0), octaves); }

#endif
