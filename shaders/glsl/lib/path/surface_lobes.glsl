// Tells the light passes which of a surface's lobes scatter toward a direction.
#ifndef SURFACE_LOBES_GLSL
#define SURFACE_LOBES_GLSL

#if HAS_LIGHT_PASSES
#include "lib/bsdf/bsdf.glsl"
#include "lib/path/light_split.glsl"

// `value` is that of all lobes. It holds what they recover, unless the light is punctual.
uint lobes_toward(Bsdf b, vec3 wi, vec3 value, bool is_punctual) {
    vec3 diffuse = diffuse_eval(b.albedo[LOBE_DIFFUSE], b.diffuse_normal, wi);
    if (!is_punctual) diffuse /= diffuse_share_above(b.diffuse_normal, b.geometry_normal);
    bool crosses = bsdf_transmits_rough(b) && dot(wi, b.geometry_normal) <= 0.0;
    return crosses ? SPLIT_TRANSMISSION : reflecting_lobes(diffuse, value);
}

uint lobes_of(Bsdf b, BsdfSample sampled) {
    if ((sampled.flags & BSDF_TRANSMITTED) != 0u) return SPLIT_TRANSMISSION;
    if ((sampled.flags & BSDF_DELTA) != 0u) return reflecting_lobes(vec3(0.0), vec3(1.0));
    return lobes_toward(b, sampled.wi, sampled.weight * sampled.pdf_solid, false);
}
#endif

#endif
