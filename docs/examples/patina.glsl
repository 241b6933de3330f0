param float age = 0.45; // [0, 1] From bright copper to all green

float dents(State s) { return 0.012 * square(worley(7.0 * solid_position(s)).f1); }

void surface(State s, inout Surface m) {
    float patches = 0.5 + fbm(2.0 * solid_position(s), 5, 2.0, 0.65);
    float green = smoothstep(-0.08, 0.08, age - patches);
    m.base_color = mix(color(0.9, 0.5, 0.3), color(0.1, 0.36, 0.3), green);
    m.metallic = 1.0 - green;
    m.roughness = mix(0.35, 0.9, green);
    m.normal = BUMP(s, m.normal, dents);
}
