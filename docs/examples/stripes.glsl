param float count = 5.0;                   // [1, 30] Stripes per metre
param color paint = color(0.8, 0.1, 0.05); // Colour of the stripes

void surface(State s, inout Surface m) {
    vec3 p = transform_point(s, WORLD, OBJECT, s.position);
    if (fract(count * (p.y + 0.4 * p.x)) < 0.5) {
        m.base_color = paint;
        m.roughness = 0.2;
    }
}
