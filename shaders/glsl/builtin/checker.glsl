// A chequerboard of two polished stones over the UVs.

param vec2 repeat = vec2(8.0, 8.0);          // [1, 100] Squares across and down the UV square
param color pale = color(0.8, 0.76, 0.67);   // Colour of the first square
param color dark = color(0.02, 0.025, 0.03); // Colour of the second
param float mottle = 0.5;                    // [0, 1] Cloudiness of the stone; 0 gives flat colours
param float roughness = 0.2;                 // [0, 1] 0 is polished, 1 is matt

void surface(State s, inout Surface m) {
    vec2 at = s.uv[0] * repeat;
    bool is_dark = mod(floor(at.x) + floor(at.y), 2.0) > 0.5;

    // Each square is cut from another part of the stone.
    vec3 clouds = mottle * vector_fbm(vec3(2.0 * at, 100.0 * cell_noise(at)), 3, 2.4, 0.65);
    m.base_color = min(is_dark ? dark * exp2(4.0 * clouds.x) : pale * (1.0 + 0.5 * clouds.x), 1.0);
    m.metallic = 0.0;
    m.roughness = min(roughness * (1.0 + 0.8 * clouds.y), 1.0);
}
