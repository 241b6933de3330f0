// Runs one shader's displace() on the vertices of one part.

#include <shared/MovedVertex.glsl>
#include "lib/shading/context.glsl"
#include "lib/shading/harmless.glsl"
#include "user/stages.glsl"

layout(local_size_x = 64) in;

layout(scalar) buffer Vertices { MovedVertex vertices[]; };
layout(push_constant, scalar) uniform Push { uvec2 use_and_count; };

void main() {
    if (gl_GlobalInvocationID.x >= use_and_count.y) return;
    MovedVertex rest = vertices[gl_GlobalInvocationID.x];
    // No triangle with such a corner is drawn, and the shader is not to blame for it.
    if (!is_finite(rest.position) || !is_finite(vec3(rest.uv, 0.0))) return;
    Vertex v = Vertex(rest.position, rest.normal, rest.uv, scene_time());
    run_displace(use_and_count.x, v);

    bool faulty = false;
    v.position = harmless(v.position, rest.position, -LARGEST_AMOUNT, LARGEST_AMOUNT, faulty);
    v.uv = harmless(vec3(v.uv, 0.0), vec3(rest.uv, 0.0), -LARGEST_AMOUNT, LARGEST_AMOUNT, faulty).xy;
    // The host tells by its bits whether the shader set the normal.
    if (floatBitsToUint(v.normal) != floatBitsToUint(rest.normal)) {
        v.normal = harmless_direction(v.normal, rest.normal, faulty);
    }
    if (faulty) report_fault(use_and_count.x);
    vertices[gl_GlobalInvocationID.x] = MovedVertex(v.position, v.normal, v.uv);
}
