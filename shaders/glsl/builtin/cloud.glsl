// Cumulus with a flat base: one heap in a cube, or a whole field of them in a flat box.

param float thickness = 40.0;    // [1, 200] Optical depth of solid cloud as tall as the box
param float cover = 0.5;         // [0, 1] How much of a field is cloud
param float billows = 2.6;       // [1, 12] Billows in the height of the box
param color tint = color(0.995); // The share of light that a droplet scatters
param float forward = 0.45;      // [-0.9, 0.9] Above 0, edges shine when seen against the sun
param float wind = 0.03;         // [0, 1] Drift, in heights of the box per second
param float seed = 0.0;          // [0, 100] Chooses another cloud

void volume(VolumeState s, inout Medium m) {
    const float BASE = 0.2;
    const float BILLOW_DEPTH = 0.8;
    float height = min_component(s.size);
    vec3 p = (s.uvw - 0.5) * s.size / height + vec3(seed * 7.3 - wind * s.time, 0.0, 0.0);

    // Above 0 inside a dome, which stands on the base and keeps clear of the box's faces.
    vec2 to_side = (0.5 - abs(s.uvw.xz - 0.5)) * s.size.xz / height;
    vec2 rim = max(1.0 - 2.0 * to_side, 0.0);
    float shape = 1.0 - length(vec3(rim, (s.uvw.y - BASE) / (1.0 - BASE)));
    if (shape <= 0.0) return;

    // A box with room for more than one heap has gaps between them.
    float field = smoothstep(1.5, 3.0, max(s.size.x, s.size.z) / height);
    if (field > 0.0) shape -= field * max(1.1 - cover - 1.6 * gradient_noise(p.xz * 0.8 + 0.37), 0.0);
    shape = min(shape, 2.0 * s.uvw.y); // Cuts the base flat
    if (shape <= 0.0) return;

    // Turbulence has round tops and sharp creases, as a cumulus has.
    shape -= max(0.4 - BILLOW_DEPTH * turbulence(p * billows, 4, 2.3, 0.5), 0.0);
    m.density = vec3(thickness / height * smoothstep(0.0, 0.08, shape));
    m.albedo = tint;
    m.anisotropy = forward;
}
