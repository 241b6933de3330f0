// Cel shading for `--integrator classic`: flat bands of light, a hard highlight and an inked rim.

param int bands = 3;                       // [1, 10] Steps from shadow to full light
param color shade = color(0.7, 0.75, 1.0); // Tints the light of the environment
param float highlight = 0.2;               // [0, 1] Radius of the highlight, in radians
param float outline = 0.28;                // [0, 0.8] How far the ink reaches in from the silhouette

float banded(float level) { return ceil(float(bands) * level) / float(max(bands, 1)); }

vec3 illuminate(State s, Surface m, LightSample l) {
    // Ink goes only where the surface curves away, or it would blacken a floor near the horizon.
    bool is_curved = distance(s.normal, s.geometry_normal) > 1e-4;
    if (is_curved && -s.dot_nd < outline) return vec3(0.0);

    float facing = max(dot(m.normal, l.direction), 0.0);
    bool shines = facing > 0.0 && dot(m.normal, normalize_or(l.direction - s.direction, m.normal)) > cos(highlight);
    vec3 direct = (shines ? color(1.0) : m.base_color * banded(facing)) / PI * l.illuminance;

    // The environment is banded too, so that it looks drawn in a scene without lamps.
    float surroundings = luminance(s.ambient_radiance);
    return direct + shade * ambient(s, m) * banded(surroundings) / max(surroundings, 1e-6);
}
