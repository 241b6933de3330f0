// A glow around bright things, from light that scatters in the lens.

param float strength = 0.12;   // [0, 1] The share of light that scatters
param float radius = 0.1;      // [0.01, 0.5] Of the widest halo, in picture heights
param color tint = color(1.0); // Colour of the glow

const int HALOS = 5;

void imager(inout Pixel p) {
    // Halos of equal energy, each half as wide as the last, fall off as the inverse square of the
    // distance. So does glare in the eye, and it needs no threshold: only what is bright shows.
    vec3 glow = vec3(0.0);
    for (int halo = 0; halo < HALOS; halo++) glow += blurred_color(p.uv, radius * exp2(-float(halo)));
    p.color = mix(p.color, tint * glow / float(HALOS), clamp(strength, 0.0, 1.0));
}
