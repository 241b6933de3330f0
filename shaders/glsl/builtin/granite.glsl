// Polished granite: interlocking crystals of feldspar, quartz and mica.

param float scale = 16.0;                       // [1, 500] Large crystals per metre
param color feldspar = color(0.56, 0.27, 0.19); // Colour of the large crystals
param color quartz = color(0.5, 0.48, 0.46);    // Colour of those between them
param color mica = color(0.015, 0.015, 0.018);  // Colour of the flakes
param float roughness = 0.16;                   // [0, 1] 0 is polished, 1 is matt

void surface(State s, inout Surface m) {
    vec3 p = scale * solid_position(s);

    // Cubes, crumpled by noise, pass for crystals at a fraction of the cost of worley().
    vec3 crumple = vector_fbm(0.9 * p, 3, 2.3, 0.6);
    vec3 large = cell_noise3(p + 1.5 * crumple);
    vec3 small = cell_noise3(2.3 * p.yzx + 3.0 * crumple.zxy);

    bool is_feldspar = large.x < 0.5;
    bool is_mica = small.x < (is_feldspar ? 0.05 : 0.25 + 0.5 * large.y);
    color crystal = is_feldspar ? mix(feldspar, quartz, 0.5 * large.y * small.z) * (0.7 + 0.3 * large.z)
                                : quartz * (0.3 + 0.7 * small.y);
    m.base_color = is_mica ? mica : crystal;
    m.metallic = 0.0;
    m.roughness = mix(roughness, 1.0, is_mica ? 0.2 * small.z : 0.0); // Mica takes no polish
}
