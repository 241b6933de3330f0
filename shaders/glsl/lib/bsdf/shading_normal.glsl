// Reconciles shading normals with the triangle that is really there. Vectors are in world space,
// and `geometry_normal` is on wo's side.
#ifndef SHADING_NORMAL_GLSL
#define SHADING_NORMAL_GLSL

#include "lib/math.glsl"

// The sine of the least angle that keeps a direction clear of the surface after rounding.
const float MIN_ELEVATION = 0.01;

// Lifts `w` to about `elevation` over the plane, if it is lower.
vec3 lifted_above(vec3 geometry_normal, vec3 w, float elevation) {
    float shortfall = max(elevation - dot(w, geometry_normal), 0.0);
    return normalize_or(w + shortfall * geometry_normal, geometry_normal);
}

// Bends `normal` just enough that it faces wo and mirrors it to above the surface
// (Keller et al. 2017, appendix A.3).
vec3 bent_for_reflection(vec3 normal, vec3 wo, vec3 geometry_normal) {
    float elevation = min(MIN_ELEVATION, 0.9 * dot(wo, geometry_normal));
    vec3 mirrored = reflect(-wo, normal);
    if (dot(mirrored, geometry_normal) >= elevation) return normal;
    return normalize_or(wo + lifted_above(geometry_normal, mirrored, elevation), geometry_normal);
}

// A lobe around a shading normal spills through the triangle. What spills is mirrored back,
// as if it had bounced there, so no sample is lost and no light leaks.
vec3 folded_to(vec3 side, vec3 w) { return w - 2.0 * min(dot(w, side), 0.0) * side; }

// Columns: a tangent as near to `tangent` as can be, the bitangent, `normal`.
mat3 frame_along(vec3 normal, vec3 tangent) {
    vec3 across = cross(normal, tangent);
    if (length_squared(across) < 1e-8) return basis_around(normal);
    across = normalize(across);
    return mat3(cross(across, normal), across, normal);
}

#endif
