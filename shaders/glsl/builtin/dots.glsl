// Drops of enamel in three colours, scattered over matt clay by jittered bombing.

param float scale = 4.0;                      // [0.5, 100] Dots per metre
param float size = 0.95;                      // [0, 1] Width of the largest, as a share of their spacing
param float jitter = 0.6;                     // [0, 1] 0 keeps them on a grid
param color ground = color(0.78, 0.72, 0.6);  // Colour between the dots
param color first = color(0.7, 0.07, 0.03);   // Colour of a third of them
param color second = color(0.01, 0.13, 0.25); // Colour of another third
param color third = color(0.85, 0.45, 0.03);  // Colour of the rest

void surface(State s, inout Surface m) {
    vec3 p = scale * solid_position(s);
    m.base_color = ground;
    m.metallic = 0.0;
    m.roughness = 0.7;

    // Each cube of a grid holds one ball of colour, and a dot is where the surface cuts a ball. None
    // is wider than a cube, so only the eight nearest can reach this point.
    float topmost = -1.0;
    vec3 outward = vec3(0.0);
    for (int corner = 0; corner < 8; corner++) {
        vec3 cube = floor(p) + vec3(corner & 1, corner >> 1 & 1, corner >> 2);
        vec3 place = cell_noise3(cube), random = fract(64.0 * place);
        vec3 from_centre = (p - cube - jitter * (place - 0.5)) / (0.5 * size * mix(0.65, 1.0, random.x));
        if (length(from_centre) < 1.0 && random.y > topmost) {
            topmost = random.y;
            outward = from_centre;
            m.base_color = random.z < 0.33 ? first : random.z < 0.67 ? second : third;
            m.roughness = 0.15;
        }
    }
    m.normal = bump_normal(s, m.normal, solid_axes(s) * -0.7 * outward * pow(length(outward), 6.0));
}
