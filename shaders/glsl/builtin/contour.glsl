// Lines of equal height over the material, as on a map.

param float interval = 0.1;    // [0.01, 1] Height between two lines
param float width = 0.1;       // [0, 1] Share of that which a line covers
param int bold_every = 5;      // [1, 20] Every so many lines, one is twice as wide
param color ink = color(0.01); // Colour of the lines

void surface(State s, inout Surface m) {
    float level = transform_point(s, WORLD, OBJECT, s.position).y / interval;
    float line = round(level);
    bool bold = int(abs(line)) % max(bold_every, 1) == 0;
    if (abs(level - line) < (bold ? width : 0.5 * width)) {
        m.base_color = ink;
        m.metallic = 0.0;
    }
}
