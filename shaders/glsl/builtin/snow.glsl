// Snow that settles on the material wherever the slope is gentle enough.

param float max_slope = 64.0;               // [0, 90] The steepest that holds snow, in degrees
param float ragged = 0.5;                   // [0, 1] How patchy its edge is
param float scale = 4.0;                    // [0.1, 100] Drifts per metre
param color tint = color(0.88, 0.91, 0.95); // Colour of the snow

void surface(State s, inout Surface m) {
    vec3 drifts = vector_fbm(scale * s.position, 4, 2.4, 0.6);
    vec3 crystal = cell_noise3(40.0 * scale * s.position + 0.5);

    // m.normal has the normal map in it, so snow also gathers on the ledges of that.
    float depth = m.normal.y - cos(radians(max_slope)) + ragged * (0.7 * drifts.x + 0.12 * (crystal.x - 0.5));
    float cover = smoothstep(0.0, 0.05, depth);
    float wet = smoothstep(-0.3, 0.0, depth); // Melt water darkens the material around it
    bool glints = crystal.y > 0.96;

    m.base_color = mix(m.base_color * (1.0 - 0.4 * wet), tint, cover);
    m.roughness = mix(m.roughness * (1.0 - 0.4 * wet), glints ? 0.2 : 0.85, cover);
    m.metallic *= 1.0 - cover;
    m.emission *= 1.0 - cover;

    vec3 bank = vec3(0.0, 1.0 - smoothstep(0.0, 0.15, depth), 0.0);
    vec3 powder = bump_normal(s, s.normal, 0.8 * bank + 0.45 * drifts + (glints ? 0.9 : 0.15) * (crystal.zxz - 0.5));
    m.normal = mix(m.normal, powder, cover);
}
