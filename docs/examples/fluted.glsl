#include "pierced.glsl"

param float depth = 0.12; // [0, 0.3] Of the grooves

void displace(inout Vertex v) {
    float groove = 1.0 - abs(sin(16.0 * PI * v.uv.x));
    v.position -= v.normal * depth * groove * length(v.position.xz);
}
