// Handmade glazed tiles over the UVs, each of its own shade and set a little askew.

param vec2 repeat = vec2(10.0, 10.0);        // [1, 100] Tiles across and down the UV square
param color glaze = color(0.01, 0.17, 0.24); // Colour where the glaze is thick
param color thin = color(0.12, 0.5, 0.45);   // Colour where it is thin
param color grout = color(0.62, 0.58, 0.5);  // Colour between the tiles
param float gap = 0.06;                      // [0, 0.5] Width of the grout, as a share of a tile
param float uneven = 0.5;                    // [0, 1] How far the tiles tilt and ripple

void surface(State s, inout Surface m) {
    const float CORNER = 0.1; // Radius of a tile's corners, and the width of its rounded edge
    vec2 at = s.uv[0] * repeat;
    vec2 from_middle = fract(at) - 0.5;
    vec3 random = cell_noise3(at);
    vec3 ripples = vector_fbm(vec3(2.2 * at, 40.0 * random.z), 2);

    vec2 beyond_flat = max(abs(from_middle) - (0.5 - 0.5 * gap - CORNER), 0.0);
    float edge = length(beyond_flat) / CORNER + 0.2 * uneven * ripples.x;

    m.metallic = 0.0;
    if (edge > 1.0) {
        m.base_color = grout * (0.85 + 0.15 * cell_noise(60.0 * at));
        m.roughness = 0.9;
        return;
    }
    // The glaze draws back from the edges.
    m.base_color = mix(glaze, thin, clamp(square(random.z) + 0.35 * ripples.z + 0.3 * edge * edge, 0.0, 1.0));
    m.roughness = 0.1 + 0.08 * random.x;

    vec2 rounding = -0.7 * edge * sign(from_middle) * beyond_flat / CORNER;
    vec2 slopes = rounding + uneven * (0.2 * (random.xy - 0.5) + 0.16 * ripples.xy);
    m.normal = bump_normal(s, m.normal, slopes * vec2(1.0, -1.0)); // v runs against the bitangent
}
