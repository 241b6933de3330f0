// Runs the shaders of emissive triangles at a few points each, so that the light tree knows their power.

#include <shared/EmissiveTriangle.glsl>
#include "lib/geometry/attributes.glsl"
#include "lib/sampler.glsl"
#include "lib/shading/emission.glsl"

layout(local_size_x = 64) in;

layout(scalar) readonly buffer Triangles { EmissiveTriangle triangles[]; };
layout(scalar) writeonly buffer Radiances { float radiances[]; };
layout(push_constant, scalar) uniform Push { uvec2 triangles_and_samples; };

void main() {
    uint samples = triangles_and_samples.y;
    uint index = gl_GlobalInvocationID.x / samples;
    if (index >= triangles_and_samples.x) return;
    EmissiveTriangle emitter = triangles[index];
    Sampler random = Sampler(bitfieldReverse(gl_GlobalInvocationID.x % samples), index);

    vec2 u = sample_2d(random, 0u);
    u -= 0.5 * min(u.x, u.y);
    SurfacePoint point = surface_point(emitter.part, emitter.triangle, emitter.corners, vec3(u, 1.0 - u.x - u.y));

    // Seen from one metre away, in a direction distributed as the cosine.
    u = sample_2d(random, 1u);
    vec3 outward = vec3(sqrt(u.x) * vec2(cos(TAU * u.y), sin(TAU * u.y)), sqrt(1.0 - u.x));
    bool from_behind = (emitter.flags & EMITTER_DOUBLE_SIDED) != 0u && sample_1d(random, 2u) < 0.5;
    outward = basis_around(point.geometry_normal) * (from_behind ? -outward : outward);
    Sight sight = Sight(point.position + outward, -outward, 1u);
    radiances[gl_GlobalInvocationID.x] = mean_component(shaded_emission(point, sight));
}
