// Mountains that rise from a sea, with beaches, forests, cliffs and snow.
// It needs `subdivide`: about 8 on a plane, and 2 or 3 on a sphere. It takes over the UVs.

param float height = 0.32;    // [0, 1] Of the highest peaks, in object space
param float scale = 1.3;      // [0.1, 10] Ranges per unit
param float sea_level = 0.25; // [0, 1] Higher values drown more land
param float snow_line = 0.55; // [0, 1] Share of the height above which snow lies
param float seed = 1.0;       // [0, 100] Each number is another land

const color DEEP = color(0.005, 0.05, 0.12), SHALLOW = color(0.04, 0.3, 0.32), SAND = color(0.55, 0.45, 0.26);
const color GRASS = color(0.14, 0.2, 0.035), FOREST = color(0.02, 0.07, 0.02);
const color ROCK = color(0.19, 0.15, 0.12), SNOW = color(0.88, 0.9, 0.94);

// 0 at the shore, and about 1 on the highest peaks. Each octave adds ridges where the last left
// high ground, so the valleys stay smooth (the ridged multifractal of Musgrave 1994).
float altitude(vec3 position) {
    vec3 p = scale * position + 13.7 * seed;
    float sum = 0.0, amplitude = 0.62, ridge = 1.0;
    for (int octave = 0; octave < 6; octave++) {
        ridge = square(1.0 - min(1.5 * abs(gradient_noise(p)), 1.0)) * min(0.15 + 1.3 * ridge, 1.0);
        sum += amplitude * ridge;
        amplitude *= 0.45;
        p = 2.1 * p.yzx + 5.3;
    }
    return sum * (0.75 + 0.9 * gradient_noise(0.7 * scale * position - 3.1 * seed)) - sea_level;
}

void displace(inout Vertex v) {
    const float STEP = 0.01;
    mat3 frame = basis_around(v.normal);
    float here = altitude(v.position);
    vec2 rise = vec2(altitude(v.position + STEP * frame[0]), altitude(v.position + STEP * frame[1])) - here;

    v.position += v.normal * height * max(here, 0.0);
    v.uv = vec2(here, height * length(rise) / STEP); // So surface() need not work these out again
}

void surface(State s, inout Surface m) {
    vec3 rough = vector_fbm(25.0 * scale * transform_point(s, WORLD, OBJECT, s.position), 2, 2.7, 0.7);
    float above_sea = s.uv[0].x, slope = s.uv[0].y;

    color land = mix(GRASS, FOREST, smoothstep(0.03, 0.2, above_sea + 0.15 * rough.x));
    land = mix(SAND, land, smoothstep(0.01, 0.04, above_sea));
    land = mix(land, ROCK * (1.0 + 0.7 * rough.y), smoothstep(0.45, 0.65, above_sea + 0.2 * slope + 0.1 * rough.z));
    land = mix(land, SNOW, smoothstep(0.0, 0.05, above_sea - snow_line + 0.1 * (1.0 - slope + rough.x)));

    bool is_sea = above_sea < 0.0;
    m.base_color = is_sea ? mix(DEEP, SHALLOW, exp(14.0 * above_sea)) : land;
    m.metallic = 0.0;
    m.roughness = is_sea ? 0.2 : 0.9;
    m.normal = bump_normal(s, m.normal, solid_axes(s) * rough * (is_sea ? 0.04 : 0.4));
}
