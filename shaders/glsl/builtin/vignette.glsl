// Darkens the picture toward its corners, as a lens does.

param float strength = 0.7;    // [0, 1] The share of light that the corners lose
param float start = 0.25;      // [0, 1] Where darkening begins, from the centre to a corner
param float roundness = 0.5;   // [0, 1] 0 follows the picture's shape, 1 is a circle
param color tint = color(0.0); // What the lost light is filtered to

void imager(inout Pixel p) {
    vec2 shape = mix(vec2(1.0), vec2(p.size) / float(p.size.y), roundness);
    float reach = length((2.0 * p.uv - 1.0) * shape) / length(shape);
    float loss = smoothstep(min(start, 0.999), 1.0, reach) * clamp(strength, 0.0, 1.0);
    p.color *= mix(color(1.0), tint, loss);
}
