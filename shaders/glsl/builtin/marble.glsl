// Polished marble: bold veins with a rusty stain, and a web of hairlines between them.

param float scale = 1.0;                     // [0.1, 50] Bold veins per metre
param color tint = color(0.84, 0.82, 0.78);  // Colour of the stone
param color vein = color(0.07, 0.08, 0.1);   // Colour of the veins
param color stain = color(0.55, 0.36, 0.15); // Colour that seeps from some of them
param float warp = 1.0;                      // [0, 3] How far the veins wander
param float roughness = 0.12;                // [0, 1] 0 is polished, 1 is matt

// 1 where `level` is a whole number, fading over about `width` to either side.
float seam(float level, float width) { return exp(-abs(level - round(level)) / width); }

void surface(State s, inout Surface m) {
    vec3 p = scale * solid_position(s);
    vec3 folds = vector_fbm(1.3 * p, 6, 2.1, 0.52);

    // Veins are sheets of sediment, once flat, that the noise has folded (Perlin 1985).
    float bed = dot(p, vec3(0.6, 0.7, -0.4)) + 1.1 * warp * folds.x;
    float crack = dot(p, vec3(0.3, 1.9, 0.8)) + 2.2 * warp * folds.y;
    float strength = smoothstep(-0.45, 0.35, folds.z);

    float bold = seam(bed, 0.008 + 0.04 * strength * strength);
    float haze = seam(bed + 0.05, 0.16) * (0.15 + 0.35 * strength);
    float hairlines = 0.6 * seam(crack, 0.025) * (1.0 - 0.7 * strength) + 0.3 * seam(3.0 * bed + 2.0 * folds.z, 0.05);

    color stone = mix(tint, stain, seam(bed - 0.04, 0.06) * smoothstep(-0.15, 0.3, folds.y));
    m.base_color = mix(vein, stone, (1.0 - bold) * (1.0 - haze) * (1.0 - hairlines));
    m.metallic = 0.0;
    m.roughness = mix(roughness, 1.0, 0.15 * bold);
}
