// Shapes a light as if it fell through window panes, past a tree that stirs in the wind.

param float scale = 4.0;  // [0.1, 50] Panes per metre, one metre from the light
param float bars = 0.12;  // [0, 1] Width of the bars, as a share of a pane
param float leaves = 0.4; // [0, 1] From no tree to dense foliage
param float blur = 0.04;  // [0.001, 0.5] Softness of the edges, as a share of a pane
param image slide;        // A picture to project as well, one metre wide at that distance

void light(LightState s, inout vec3 intensity) {
    // A directional light's rays are parallel, so only the position tells them apart.
    bool is_parallel = length(s.direction.xy) < 1e-5;
    vec2 on_slide = is_parallel ? transform_point(s, WORLD, LIGHT, s.position).xy
                                : s.direction.xy / max(abs(s.direction.z), 1e-3);
    vec2 at = scale * on_slide;

    vec2 through_pane = smoothstep(-blur, blur, abs(at - round(at)) - 0.5 * bars);
    float foliage = vector_fbm(vec3(1.2 * at, 0.3 * s.time), 2, 3.3, 0.8).x;
    float past_tree = smoothstep(-3.0 * blur, 3.0 * blur, foliage + 2.0 * (0.5 - leaves));

    intensity *= through_pane.x * through_pane.y * past_tree;
    intensity *= image_color(slide, 0.5 + vec2(1.0, -1.0) * on_slide).rgb;
}
