// A plume of smoke that rises from the middle of the box's floor, widening and curling.

param float thickness = 16.0;               // [1, 200] Optical depth of its densest part across the box
param color tint = color(0.7, 0.72, 0.76);  // The share of light that a particle scatters
param float curl = 1.0;                     // [0, 2] How far eddies carry it
param float speed = 0.2;                    // [0, 2] Heights of the box per second

void volume(VolumeState s, inout Medium m) {
    float height = s.uvw.y;
    vec2 across = 2.0 * s.uvw.xz - 1.0;
    float radius = mix(0.16, 0.8, height);
    if (length(across) > 1.6 * radius * max(curl, 1.0)) return;

    float width = min(s.size.x, s.size.z);
    vec3 p = vec3(across.x, 2.0 * (height - speed * s.time) * s.size.y / width, across.y);
    vec2 sway = vec2(sin(2.3 * p.y), cos(1.7 * p.y + 1.0));
    float body = 1.0 - length(across - 0.3 * curl * radius * sway) / radius;
    float eddies = fbm(3.0 * p + 0.8 * curl * sin(3.0 * p.zxy), 4, 2.1, 0.6);
    float plume = smoothstep(0.15, 0.55, min(body, 0.4) + 1.8 * eddies * smoothstep(-0.3, 0.2, body));

    float fade = (1.0 - smoothstep(0.55, 1.0, height)) * (1.0 - smoothstep(0.8, 1.0, length(across)));
    m.density = vec3(thickness / width * plume * fade);
    m.albedo = tint;
    m.anisotropy = 0.2;
}
