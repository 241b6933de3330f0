// Lines of equal height over the material, as on a map.

param float interval = 0.1;    // [0.01, 1] Height between two lines
param float width = 0.14;      // [0, 1] Of a line, as a share of that
param int bold_every = 5;      // [1, 20] Every so many lines, one is twice as wide
param color ink = color(0.01); // Colour of the lines

void surface(State s, inout Surface m) {
    float level = transform_point(s, WORLD, OBJECT, s.position).y / interval;
    float line = round(level);
    bool bold = int(abs(line)) % max(bold_every, 1) == 0;
    // Lines are as wide on a gentle slope as on a cliff, and level ground has none.
    float steepness = length(transform_normal(s, WORLD, OBJECT, s.normal).xz) - 1e-3;
    if (abs(level - line) < (bold ? width : 0.5 * width) * steepness) {
        m.base_color = ink;
        m.metallic = 0.0;
    }
}
