// An archer's target, painted on woven straw where each of the object's axes comes through.

param float radius = 0.68;                   // [0.01, 2] Of the outermost ring, in object space
param color bull = color(0.9, 0.58, 0.02);   // Colour of the middle
param color inner = color(0.65, 0.03, 0.02); // Colour of the second band
param color outer = color(0.02, 0.22, 0.55); // Colour of the third
param color straw = color(0.6, 0.42, 0.17);  // Colour around the target

void surface(State s, inout Surface m) {
    const color BLACK = color(0.015), WHITE = color(0.8, 0.78, 0.72);
    vec3 p = transform_point(s, WORLD, OBJECT, s.position) / radius;
    vec3 facing = abs(transform_normal(s, WORLD, OBJECT, s.normal));
    vec3 from_axis = p * (1.0 - step(max_component(facing), facing));
    float ring = 10.0 * length(from_axis);

    color paint = ring < 2.0 ? bull : ring < 4.0 ? inner : ring < 6.0 ? outer : ring < 8.0 ? BLACK : WHITE;
    if (abs(fract(ring + 0.5) - 0.5) < 0.05) paint = mix(paint, ring > 6.5 && ring < 7.5 ? WHITE : BLACK, 0.7);

    // The straw is a coiled rope, whose stalks run around the axis.
    vec3 stalks = vector_noise(5.0 * p + 9.0 * ring);
    float across_rope = 2.0 * fract(ring) - 1.0;
    bool is_painted = ring < 10.0;
    m.base_color = is_painted ? paint * (0.93 + 0.07 * stalks.x)
                              : straw * (0.75 + 0.25 * stalks.x) * (1.0 - 0.6 * square(square(across_rope)));
    m.metallic = 0.0;
    m.roughness = is_painted ? 0.5 + 0.1 * stalks.y : 0.65;

    vec3 outward = solid_axes(s) * normalize_or(from_axis, vec3(0.0));
    m.normal = bump_normal(s, m.normal, outward * (is_painted ? 0.1 : 0.8) * (0.5 * stalks.z - across_rope));
}
