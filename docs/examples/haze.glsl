param float density = 0.12; // [0, 1] Extinction per metre, at the floor

void volume(VolumeState s, inout Medium m) {
    m.density = vec3(density * exp(-0.3 * s.position.y));
    m.albedo = color(0.9);
    m.anisotropy = 0.3;
}
