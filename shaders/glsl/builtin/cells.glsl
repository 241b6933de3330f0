// Cloisonné: Worley cells of domed enamel, parted by gold wire.

param float scale = 4.0;                     // [0.5, 100] Cells per metre
param float jitter = 1.0;                    // [0, 1] 0 gives a square grid
param float border = 0.06;                   // [0, 0.5] Width of the wire, as a share of a cell
param color deep = color(0.012, 0.02, 0.22); // The cells range from this colour
param color bright = color(0.02, 0.42, 0.5); // To this one
param color wire = color(1.0, 0.72, 0.3);    // Colour of the metal

void surface(State s, inout Surface m) {
    vec3 p = scale * solid_position(s) + 0.5;
    Worley cell = worley(p, jitter);
    float from_wire = cell.f2 - cell.f1 - border;
    vec3 outward = solid_axes(s) * normalize_or(p - cell.point, vec3(0.0));

    if (from_wire < 0.0) {
        m.base_color = wire;
        m.metallic = 1.0;
        m.roughness = 0.35;
        m.normal = bump_normal(s, m.normal, 0.7 * outward * (1.0 + from_wire / border));
    } else {
        float rim = exp(-7.0 * from_wire);
        m.base_color = mix(deep, bright, square(cell.random.x)) * (1.0 - 0.7 * rim);
        m.metallic = 0.0;
        m.roughness = 0.1 + 0.1 * cell.random.y;
        m.normal = bump_normal(s, m.normal, -0.4 * rim * outward);
    }
}
