// Turns a cube into a sphere and back as time passes.
// It needs `subdivide`: about 5 on a box.

param float duration = 1.0; // [0.1, 10] Seconds from cube to sphere
param float start = 0.0;    // [0, 1] How far along it is at time 0
param float radius = 1.0;   // [0.1, 2] Of the sphere, in object space

void displace(inout Vertex v) {
    float roundness = 0.5 - 0.5 * cos(PI * (start + v.time / duration));
    v.position = mix(v.position, radius * normalize_or(v.position, v.normal), roundness);
}
