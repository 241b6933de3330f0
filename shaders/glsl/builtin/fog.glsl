// Ground fog that thins with height and drifts in wisps. With no falloff and no wisps it is even.

param float thickness = 2.5;    // [0, 10] Optical depth across the box's shortest side, at its floor
param float falloff = 3.0;      // [0, 20] How fast it thins upward
param float wisps = 0.8;        // [0, 1] How uneven it is
param color tint = color(0.95); // The share of light that a droplet scatters
param float forward = 0.4;      // [-0.9, 0.9] Above 0, it shines when seen against a light
param float wind = 0.05;        // [0, 1] Drift, in shortest sides per second

void volume(VolumeState s, inout Medium m) {
    float shortest = min_component(s.size);
    float amount = exp(-falloff * s.uvw.y);
    if (wisps > 0.0) {
        vec3 p = s.uvw * s.size / shortest - vec3(wind * s.time, 0.0, 0.0);
        amount *= mix(1.0, 2.0 * smoothstep(-0.25, 0.25, fbm(p * vec3(2.0, 6.0, 2.0), 2)), wisps);
    }
    m.density = vec3(thickness / shortest * amount);
    m.albedo = tint;
    m.anisotropy = forward;
}
