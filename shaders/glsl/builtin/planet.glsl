// A world of oceans, continents, ice caps and drifting clouds, for a sphere of radius 1.

param float seed = 3.0;                       // [0, 100] Each number is another world
param float scale = 1.7;                      // [0.5, 8] Larger values give smaller continents
param float sea_level = 0.04;                 // [-0.5, 0.5] Higher values drown more land
param float cloud_cover = 0.45;               // [0, 1] From a clear sky to an overcast one
param float wind = 0.05;                      // [0, 1] How fast the clouds circle it, in radians per second
param color ocean = color(0.004, 0.03, 0.14); // Colour of deep water
param color forest = color(0.03, 0.11, 0.02); // Colour of wet land
param color desert = color(0.48, 0.32, 0.13); // Colour of dry land

const color SHALLOWS = color(0.02, 0.22, 0.3), ROCK = color(0.15, 0.11, 0.08);
const color WHITE = color(0.88), AIR = color(0.2, 0.42, 0.9);

float clouds(vec3 p, float time) {
    p.xz = place_uv(p.xz, vec2(1.0), vec2(0.0), wind * time);
    vec3 eddies = vector_noise(2.6 * p + seed);
    // Weather is drawn out along the parallels, and curled by the eddies.
    float vapour = vector_fbm(p * vec3(2.5, 5.5, 2.5) + 0.8 * eddies - seed, 5, 2.2, 0.62).x;
    return smoothstep(0.0, 0.35, vapour + 1.2 * (cloud_cover - 0.5));
}

void surface(State s, inout Surface m) {
    vec3 p = transform_point(s, WORLD, OBJECT, s.position);
    vec3 ground = vector_fbm(scale * p + 7.3 * seed, 6, 2.1, 0.55);
    float altitude = ground.x - sea_level, latitude = abs(p.y) / max(length(p), 1e-6);

    float dryness = smoothstep(-0.15, 0.25, ground.y + 0.2 - 0.8 * abs(latitude - 0.35));
    color land = mix(mix(forest, desert, dryness), ROCK, smoothstep(0.15, 0.35, altitude));
    color water = mix(ocean, SHALLOWS, exp(22.0 * min(altitude, 0.0)));
    float is_land = step(0.0, altitude);
    float ice = smoothstep(0.92, 0.94, latitude + 0.2 * ground.z + 0.3 * max(altitude, 0.0));
    float cover = clouds(p, s.time);

    color seen = mix(mix(water, land, is_land), WHITE, max(ice, cover));
    m.base_color = mix(seen, AIR, 0.7 * pow(clamp(1.0 + s.dot_nd, 0.0, 1.0), 3.0)); // More air toward the limb
    m.metallic = 0.0;
    m.roughness = mix(0.38, 1.0, max(is_land, max(ice, cover)));

    vec3 hills = vector_noise(22.0 * scale * p) * smoothstep(0.0, 0.3, altitude) * (1.0 - cover);
    m.normal = bump_normal(s, m.normal, solid_axes(s) * 0.6 * hills);
}
