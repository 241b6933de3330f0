// A thread of smoke, as from incense, that rises from the middle of the box's floor and unfurls.

param float thickness = 0.5;               // [0.05, 5] Optical depth through its veil
param color tint = color(0.8, 0.86, 0.95); // The share of light that a particle scatters
param float curl = 1.0;                    // [0, 2] How far eddies carry it
param float speed = 0.3;                   // [0, 2] Heights of the box per second

void volume(VolumeState s, inout Medium m) {
    float height = s.uvw.y, width = min(s.size.x, s.size.z);
    vec2 across = 2.0 * s.uvw.xz - 1.0;

    // The smoke is a thin-walled funnel, and what is bent is the space that it stands in.
    vec3 p = vec3(across.x, 2.0 * (height - speed * s.time) * s.size.y / width, across.y);
    p.x += 0.2 * curl * height * sin(2.6 * p.y);
    p += 0.3 * curl * height * sin(3.1 * p.yzx + vec3(1.0, 4.0, 2.0));
    p += 0.2 * curl * height * height * sin(6.3 * p.zxy + vec3(3.0, 0.0, 5.0));

    float radius = 0.3 * height * height, wall = 0.03 + 0.02 * height;
    float veil = max(1.0 - square((length(p.xz) - radius) / wall), 0.0);
    float fade = (1.0 - smoothstep(0.1, 1.0, height)) * (1.0 - smoothstep(0.8, 1.0, length(across)));

    m.density = vec3(thickness / (wall * width) * veil * fade);
    m.albedo = tint;
}
