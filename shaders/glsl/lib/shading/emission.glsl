// The light of a surface whose shader has a say in it.
#ifndef SHADING_EMISSION_GLSL
#define SHADING_EMISSION_GLSL

#include "lib/shading/opacity.glsl"
#include "lib/shading/surface.glsl"

// The mean radiance that the ray `sight` would find at `point`.
vec3 shaded_emission(SurfacePoint point, Sight sight) {
    bool faulty; // Reported when a ray meets the surface
    Surface m = shaded_surface(point, dot(sight.direction, point.geometry_normal) > 0.0, sight, faulty);
    return surface_emission(m, -sight.direction) * shaded_opacity(point, sight);
}

#endif
