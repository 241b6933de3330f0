// Notes what the camera sees: it follows smooth mirrors and glass to the first rough surface.
// Without guides, nothing is left of this.
#ifndef PATH_GUIDES_GLSL
#define PATH_GUIDES_GLSL

#if HAS_GUIDES
#include <shared/GuideSample.glsl>
#include "lib/path/path.glsl"

layout(scalar) buffer GuideSamples { GuideSample guide_samples[]; };

// Carries the path's guide to the end of its ray. Returns false if the guide has ended.
bool follow_guide(Path path, out GuideSample guide) {
    if (has_state(path, PATH_UNGUIDED)) return false;
    guide = GuideSample(vec3(1.0), 0.0, vec3(0.0), 0u, vec3(0.0), clamp(mean_component(path.throughput), 0.0, 1.0));
    if (bounces_of(path) == 0u) return true;

    guide = guide_samples[path.slot];
    bool passed = dot(path.direction_world, guide.normal_world) < 0.0;
    bool only_surfaces = bounces_of(path) == (guide.state & GUIDE_SURFACES);
    if (only_surfaces && passed == ((guide.state & GUIDE_PASSES) != 0u)) return true;
    guide_samples[path.slot].state = guide.state | GUIDE_LOST;
    return false;
}

void note_escape(Path path, vec3 environment) {
    GuideSample guide;
    if (!follow_guide(path, guide)) return;
    guide.direct += guide.albedo * environment;
    if (bounces_of(path) == 0u) guide.albedo = vec3(0.0);
    guide.state |= GUIDE_ESCAPED;
    guide_samples[path.slot] = guide;
}
#else
#define note_escape(path, environment)
#endif

#endif
