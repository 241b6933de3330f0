// Every medium that the tests need, so that they share their kernels.

param color density = color(0.0);
param color albedo = color(0.0);
param color emission = color(0.0);
param float anisotropy = 0.0;
param int pattern = 0;                   // Scales density and emission; see `Pattern`
param vec3 normal = vec3(0.0, 0.0, 1.0); // Of the sheet
param float offset = 0.0;                // Of the sheet

float amount(VolumeState s) {
    if (pattern == 1) return 2.0 * s.uvw.z;
    if (pattern == 2) return float(abs(dot(s.local, normal) - offset) < 1.0 / 256.0);
    if (pattern == 3) return square(1.0 + sin(5.0 * s.local.x) * sin(4.0 * s.local.y) * sin(6.0 * s.position.z));
    if (pattern == 4) return float(transform_point(s, CAMERA, WORLD, vec3(0.0)).z < 10.0);
    if (pattern == 5) return s.local.z > 0.5 ? -1.0 : s.local.z > 0.0 ? uintBitsToFloat(0x7fc00000u) : 1.0;
    if (pattern == 6) return float(length(s.local) < 0.7);
    if (pattern == 7) return s.time;
    return 1.0;
}

void volume(VolumeState s, inout Medium m) {
    float here = amount(s);
    m = Medium(here * density, albedo, here * emission, anisotropy);
}
