// Even fog, or ground fog that thins with height.

param float thickness = 1.0;    // [0, 10] Optical depth across the box's shortest side, at its floor
param float falloff = 0.0;      // [0, 20] How fast it thins upward; 0 is even
param color tint = color(0.95); // The share of light that a droplet scatters
param float forward = 0.4;      // [-0.9, 0.9] Above 0, it shines when seen against a light

void volume(VolumeState s, inout Medium m) {
    m.density = vec3(thickness / min_component(s.size) * exp(-falloff * s.uvw.y));
    m.albedo = tint;
    m.anisotropy = forward;
}
