// Bends a torus into a trefoil knot with a twisted, three-cornered section, and carves it from marble.

#include "../../shaders/glsl/builtin/marble.glsl"

vec3 trefoil(float t) { return vec3(sin(t) + 2.0 * sin(2.0 * t), cos(t) - 2.0 * cos(2.0 * t), -1.2 * sin(3.0 * t)) / 3.0; }

void displace(inout Vertex v) {
    float along = 2.0 * PI * v.uv.x;
    float around = 2.0 * PI * v.uv.y;
    vec3 tangent = normalize(trefoil(along + 0.01) - trefoil(along - 0.01));
    vec3 side = normalize(cross(tangent, vec3(0.0, 0.0, 1.0)));
    vec3 outward = cos(around) * side + sin(around) * cross(tangent, side);
    v.position = trefoil(along) + outward * (0.2 + 0.03 * cos(3.0 * around + 6.0 * along));
}
