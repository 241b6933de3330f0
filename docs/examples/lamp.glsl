param color low = color(1.0, 0.35, 0.08); // Colour that it shines downward
param color high = color(0.15, 0.5, 1.0); // And upward

void light(LightState s, inout vec3 intensity) {
    vec3 direction = transform_vector(s, LIGHT, WORLD, s.direction);
    intensity *= mix(low, high, smoothstep(-0.1, 0.6, direction.y));
}
