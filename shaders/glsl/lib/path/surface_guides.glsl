// What a surface adds to its path's guide.
#ifndef PATH_SURFACE_GUIDES_GLSL
#define PATH_SURFACE_GUIDES_GLSL

#if HAS_GUIDES
#include "lib/bsdf/bsdf.glsl"
#include "lib/path/encounter.glsl"
#include "lib/path/guides.glsl"

// A smooth surface that scatters more than this share diffusely is a guide itself.
const float MOST_DIFFUSE_IN_MIRROR = 0.25;

// Whether most light comes through smooth glass, and is not reflected by it.
bool mostly_passes(Encounter at, Surface m) {
    bool is_trapped = at.is_solid && at.from_behind && square(m.ior) * (1.0 - square(dot(at.wo, m.normal))) >= 1.0;
    return m.metallic < 0.5 && !is_trapped;
}

// `paths_bounce` says whether the integrator goes on from mirrors and glass.
void note_surface(inout Path path, Encounter at, Surface m, bool paths_bounce) {
    GuideSample guide;
    bool is_guided = follow_guide(path, guide);
    path.state |= PATH_UNGUIDED;
    if (!is_guided) return;
    bool is_first = bounces_of(path) == 0u;
    bool is_unlit = HAS_UNLIT != 0 && (at.hit.flags & MATERIAL_UNLIT) != 0u;
    bool is_specular = surface_is_smooth(m) && (1.0 - m.metallic) * (1.0 - m.transmission) <= MOST_DIFFUSE_IN_MIRROR;
    bool goes_on = paths_bounce && is_specular && !is_unlit && bounces_of(path) < view.max_bounces;
    bool passes = goes_on && mostly_passes(at, m);

    if (HAS_SOLIDS != 0 && !is_first) guide.albedo *= transmittance_within(path.solids, at.distance);
    vec3 emitted = emits_toward_viewer(at) ? surface_emission(m, at.wo) : vec3(0.0);
    guide.direct += guide.albedo * (is_unlit ? m.base_color : emitted);
    // A solid's two faces share its colour, and total reflection has none.
    bool is_solid_glass = goes_on && at.is_solid && m.metallic < 0.5;
    guide.albedo *= is_solid_glass ? (passes ? sqrt(m.base_color) : vec3(1.0)) : m.base_color;
    guide.depth += is_first ? distance(current_sight.origin, at.hit.point.position) : at.distance;
    guide.normal_world = m.normal;
    guide.state = bounces_of(path) + 1u | (passes ? GUIDE_PASSES : 0u) | (goes_on ? 0u : GUIDE_LANDED);
    guide_samples[path.slot] = guide;
    if (goes_on) path.state &= ~PATH_UNGUIDED;
}
#else
#define note_surface(path, at, m, paths_bounce)
#endif

#endif
