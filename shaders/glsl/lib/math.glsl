// Small mathematics that every kernel may use.
#ifndef MATH_GLSL
#define MATH_GLSL

const float PI = 3.14159265358979;
const float TAU = 2.0 * PI;
const float INV_PI = 1.0 / PI;
const float BELOW_ONE = 0.99999994; // The largest float under 1
const float FAR_AWAY = 1e30;        // Stands for infinity, which drivers may assume never occurs
const uint NONE = 0xffffffffu;      // No index

float square(float x) { return x * x; }
float length_squared(vec3 v) { return dot(v, v); }
float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
float min_component(vec3 v) { return min(v.x, min(v.y, v.z)); }
float mean_component(vec3 v) { return (v.x + v.y + v.z) * (1.0 / 3.0); }
float luminance(vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }
float safe_sqrt(float x) { return sqrt(max(x, 0.0)); }

// Unlike sign(), never 0.
float sign_not_zero(float x) { return x < 0.0 ? -1.0 : 1.0; }

// Looks at the bits, since a driver may fold isnan() and isinf() to false.
bool is_finite(vec3 v) {
    return all(lessThan(floatBitsToUint(v) & 0x7fffffffu, uvec3(0x7f800000u)));
}

// `fallback` stands in for a vector that is zero or NaN.
vec3 normalize_or(vec3 v, vec3 fallback) {
    float squared = dot(v, v);
    return squared > 1e-36 ? v * inversesqrt(squared) : fallback;
}

// A right-handed basis with `z` as its third column (Duff et al. 2017).
mat3 basis_around(vec3 z) {
    float side = sign_not_zero(z.z);
    float a = -1.0 / (side + z.z);
    float b = z.x * z.y * a;
    return mat3(vec3(1.0 + side * z.x * z.x * a, side * b, -side * z.x),
                vec3(b, side + z.y * z.y * a, -z.y), z);
}

// Octahedral mapping of unit vectors to two 16-bit numbers (Cigolle et al. 2014).
uint pack_direction(vec3 v) {
    vec2 p = v.xy / (abs(v.x) + abs(v.y) + abs(v.z));
    vec2 folded = (1.0 - abs(p.yx)) * vec2(sign_not_zero(p.x), sign_not_zero(p.y));
    return packSnorm2x16(v.z < 0.0 ? folded : p);
}

vec3 unpack_direction(uint bits) {
    vec2 p = unpackSnorm2x16(bits);
    float z = 1.0 - abs(p.x) - abs(p.y);
    p -= max(-z, 0.0) * vec2(sign_not_zero(p.x), sign_not_zero(p.y));
    return normalize(vec3(p, z));
}

#endif
