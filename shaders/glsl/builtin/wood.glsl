// Oiled timber, sawn from a log that lies along the object's X axis.

param float scale = 1.0;                     // [0.1, 50] Larger values give a finer grain
param float rings = 11.0;                    // [1, 50] Years per metre, at a scale of 1
param color early = color(0.47, 0.24, 0.11); // Colour of spring's quick growth
param color late = color(0.13, 0.05, 0.025); // Colour of summer's dense growth
param float warp = 1.0;                      // [0, 3] How crooked the tree was
param float roughness = 0.32;                // [0, 1] 0 is polished, 1 is matt

void surface(State s, inout Surface m) {
    vec3 p = scale * solid_position(s);
    vec3 bends = vector_fbm(p * vec3(0.45, 1.6, 1.6), 3, 2.6, 0.35);
    vec3 fibres = vector_fbm(p * vec3(2.0, 45.0, 45.0), 2, 2.7, 0.9);

    // The saw cuts the rings at a slight angle, which draws arches on a plank.
    vec2 from_pith = p.yz + vec2(0.45, 0.2) + p.x * vec2(0.11, 0.04) + 0.13 * warp * bends.xy;
    float age = rings * length(from_pith) + 0.12 * fibres.x;
    age += 0.3 * sin(1.3 * age) + 0.4 * sin(0.47 * age); // Good years and lean ones
    float season = fract(age);
    float dense = square(season) * (1.0 - smoothstep(0.85, 1.0, season));
    float pores = smoothstep(0.2, 0.55, fibres.y);

    float darkness = 0.12 + 0.75 * dense + 0.25 * bends.z + 0.2 * fibres.z + 0.06 * sin(0.8 * age);
    m.base_color = mix(early, late, clamp(darkness, 0.0, 1.0)) * (1.0 - 0.4 * pores);
    m.metallic = 0.0;
    m.roughness = mix(roughness, 1.0, 0.25 * pores);
    m.normal = bump_normal(s, m.normal, solid_axes(s) * vec3(0.0, 0.05 * fibres.xz));
}
