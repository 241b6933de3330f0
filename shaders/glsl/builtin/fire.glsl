// Flames that rise from the box's floor, white-hot at the root and sooty at the tips.

param float brightness = 12.0; // [0, 1000] Radiance of the hottest flame, if it filled the box's width
param float soot = 2.0;        // [0, 30] Optical depth of its soot, likewise
param float tongues = 3.0;     // [1, 10] How finely it is torn
param float speed = 0.8;       // [0, 4] Heights of the box per second

// The colour of a black body by Wien's law, at 610, 550 and 465 nm, with white at 6,500 K.
color glow(float kelvin) {
    const vec3 C2_OVER_WAVELENGTH = 14388.0 / vec3(0.61, 0.55, 0.465);
    return exp((C2_OVER_WAVELENGTH - C2_OVER_WAVELENGTH.r) * (1.0 / 6500.0 - 1.0 / kelvin));
}

void volume(VolumeState s, inout Medium m) {
    float height = s.uvw.y;
    vec2 across = 2.0 * s.uvw.xz - 1.0;
    float fuel = (1.0 - dot(across, across) / 0.7) * smoothstep(-0.03, 0.12, height) - 0.9 * height;
    if (fuel <= 0.0) return;

    // Stretched upward, and torn more the higher it gets.
    vec3 p = tongues * vec3(across.x, height - speed * s.time, across.y);
    float torn = turbulence(p + 0.3 * sin(2.0 * p.yzx), 3);
    float heat = clamp(fuel - (1.0 + 2.0 * height) * torn, 0.0, 1.0);

    float per_metre = 1.0 / min(s.size.x, s.size.z);
    float flame = smoothstep(0.0, 0.06, heat);
    m.emission = brightness * per_metre * flame * (0.15 + 2.5 * heat * heat) * glow(mix(1300.0, 3400.0, heat));
    m.density = vec3(soot * per_metre * flame);
    m.albedo = color(0.1);
}
