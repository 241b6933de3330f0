// Rings that spread from a point, as on a pond.
// It needs `subdivide`: about 7 on a plane, and 1 or 2 on a sphere.

param float height = 0.04;               // [0, 0.3] Of the waves at their source, in object space
param float wavelength = 0.17;           // [0.02, 2] From crest to crest
param float speed = 0.2;                 // [-2, 2] How far a crest travels in a second
param float damping = 0.7;               // [0, 5] How quickly the rings die away with distance
param vec3 source = vec3(0.0, 0.6, 0.3); // [-2, 2] Where they start, on the surface or off it

void displace(inout Vertex v) {
    float travelled = distance(v.position, source);
    float wave = cos(TAU * (travelled - speed * v.time) / wavelength);
    v.position += v.normal * height * wave * exp(-damping * travelled);
}
