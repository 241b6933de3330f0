// Oil paint: thick strokes that follow the picture's edges, with a relief that catches the light.

param float stroke = 0.014;      // [0.003, 0.05] Width of a broad stroke, in picture heights
param float detail = 0.6;        // [0, 1] How readily a fine brush goes over the edges
param float relief = 0.6;        // [0, 2] Thickness of the paint
param float gloss = 0.3;         // [0, 1] Shine of the oil
param float light_angle = 135.0; // [0, 360] Where the light comes from, counter-clockwise from the right

const float LENGTH = 2.0; // Of half a stroke, in widths

// The topmost stroke at a point.
struct Paint {
    vec3 tint;
    vec2 slope; // Of its surface
    float rank; // Higher strokes lie on lower ones
};

float tone(vec3 radiance) { return log(luminance(radiance) + 0.02); }

vec3 color_at(Pixel p, vec2 point) { return pixel_at(ivec2(point * float(p.size.y))).color; }

// The change of tone across `width`.
vec2 contrast_at(Pixel p, vec2 point, float width) {
    vec2 across = vec2(0.5 * width, 0.0);
    return vec2(tone(color_at(p, point + across.xy)) - tone(color_at(p, point - across.xy)),
                tone(color_at(p, point + across.yx)) - tone(color_at(p, point - across.yx)));
}

// Lays the stroke of one cell of a jittered grid, if it covers `point` and lies on top.
void lay_stroke(inout Paint paint, Pixel p, vec2 point, vec2 cell, float width, float layer, float least_contrast) {
    vec3 random = cell_noise3(vec3(cell, layer));
    vec2 centre = (cell + random.xy) * width;
    vec2 contrast = contrast_at(p, centre, 1.5 * width);
    // Along an edge if there is one, else in a loose diagonal.
    float drift = 0.9 + 1.4 * value_noise(centre * 5.0) + 0.5 * random.x;
    vec2 bias = 0.04 * vec2(cos(drift), sin(drift));
    vec2 across = normalize(contrast + (dot(contrast, bias) < 0.0 ? -bias : bias));
    vec2 along = vec2(-across.y, across.x);

    vec2 local = vec2(dot(point - centre, along) / LENGTH, dot(point - centre, across) / 0.7) / width;
    local.y += (random.y - 0.5) * square(local.x);
    float phase = 7.0 * local.y + 40.0 * random.z;
    float bristles = 0.6 * sin(phase) + 0.4 * sin(2.3 * phase + 2.0 * local.x);
    float rim = square(square(local.x) + 0.08 * bristles) + square(square(local.y));
    float rank = layer + random.z;
    if (rim > 1.0 || rank < paint.rank || length(contrast) < least_contrast) return;

    // Paint piles up toward the rim and then falls away, and the bristles comb it.
    vec2 outward = across * local.y + along * local.x * 0.6;
    vec2 slope = outward * (0.25 - 1.2 * smoothstep(0.4, 1.0, rim)) + across * 0.22 * bristles;
    // Where a stroke strays onto quite another tone it picks that up, wet in wet, so outlines hold.
    vec3 loaded = color_at(p, centre);
    float picked_up = 0.85 * smoothstep(0.3, 1.2, abs(tone(loaded) - tone(p.color)));
    vec3 wet = mix(min(loaded, 4.0 * p.color + 0.5), p.color, picked_up);
    vec3 mixed = 1.0 + 0.08 * (random.zxy - 0.5) + 0.1 * (fract(7.0 * random.z) - 0.5);
    paint = Paint(wet * mixed, slope, rank);
}

void imager(inout Pixel p) {
    vec2 point = (vec2(p.coord) + 0.5) / float(p.size.y);
    Paint paint = Paint(p.color, vec2(0.0), -1.0);
    // A broad brush everywhere, then a fine one on the edges; 5 x 5 cells can reach a point.
    for (int i = 0; i < 50; i++) {
        float layer = float(i / 25);
        float width = max(stroke, 1e-4) * mix(1.0, 0.45, layer);
        vec2 cell = floor(point / width) + vec2(i % 5, i / 5 % 5) - 2.0;
        lay_stroke(paint, p, point, cell, width, layer, layer * 0.12 / max(square(detail), 1e-6));
    }

    vec3 normal = normalize(vec3(-relief * paint.slope, 1.0));
    vec3 lamp = normalize(vec3(cos(radians(light_angle)), -sin(radians(light_angle)), 1.0));
    float shade = mix(1.0, max(dot(normal, lamp), 0.0) / lamp.z, 0.7);
    float shine = pow(max(dot(normal, normalize(lamp + vec3(0.0, 0.0, 1.0))), 0.0), 60.0);
    p.color = paint.tint * shade + max(gloss, 0.0) * shine * sqrt(min(luminance(paint.tint), 1.0));
}
