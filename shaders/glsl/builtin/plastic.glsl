// Coloured plastic with a faint orange-peel finish.

param color tint = color(0.7, 0.04, 0.03); // Colour of the plastic
param float roughness = 0.18;              // [0, 1] 0 is polished, 1 is matt
param float peel = 0.02;                   // [0, 0.5] Steepness of the dimples
param float peel_size = 0.025;             // [0.001, 0.2] Width of a dimple, in metres

float dimples(State s) { return peel * peel_size * gradient_noise(solid_position(s) / peel_size); }

void surface(State s, inout Surface m) {
    m.base_color = tint;
    m.metallic = 0.0;
    m.roughness = roughness;
    m.normal = BUMP(s, m.normal, dimples);
}
