// Weathered brickwork in running bond, carved from a solid stack, so that it needs no UVs.

param vec3 size = vec3(0.5, 0.18, 0.25);      // [0.01, 1] Length, height and depth of a brick, in metres
param float joint = 0.13;                     // [0, 0.5] Width of the mortar, as a share of that height
param color clay = color(0.42, 0.1, 0.045);   // Colour of most bricks
param color burnt = color(0.13, 0.045, 0.04); // Colour of those that were nearest the fire
param color mortar = color(0.5, 0.46, 0.39);  // Colour of the joints
param float wear = 0.5;                       // [0, 1] How chipped and pitted the bricks are

void surface(State s, inout Surface m) {
    vec3 normal = s.normal * solid_axes(s);
    // Just under the surface, or a face that lay exactly in a joint would flicker between two bricks.
    vec3 p = solid_position(s) - 0.01 * size.y * normal;
    vec3 stains = vector_fbm(2.0 * p / size.y, 3, 2.3, 0.7);
    vec3 grit = vector_noise(22.0 * p / size.y);

    // Each course is shifted by half a brick, and so is each row within a course.
    vec3 at = p / size + vec3(0.25, 0.5, 0.25);
    at.z += 0.5 * floor(at.y);
    at.x += 0.5 * floor(at.z) + 0.25 * floor(at.y);
    vec3 from_middle = fract(at) - 0.5;
    vec3 random = cell_noise3(at);

    // Distances are taken along the surface, so a joint is equally wide at whatever angle it is cut.
    vec3 to_joints = ((0.5 - abs(from_middle)) * size / size.y + 1e-3) * inversesqrt(max(1.0 - normal * normal, 1e-6));
    float to_joint = min_component(to_joints);
    float inside = to_joint - 0.5 * joint + wear * (0.12 * stains.x + 0.02 * grit.x);
    float is_brick = smoothstep(-0.01, 0.01, inside);

    color fired = mix(clay, burnt, smoothstep(0.45, 1.15, random.x + 0.6 * stains.y));
    fired *= color(1.0, 0.8 + 0.55 * random.y, 0.85 + 0.4 * random.y) * (0.8 + 0.4 * random.z);
    fired = mix(fired, mortar, 0.5 * wear * smoothstep(0.1, 0.6, stains.z));
    color recessed = mortar * mix(1.0, 0.55, smoothstep(-0.06, 0.0, inside));
    m.base_color = min(mix(recessed, fired, is_brick) * (1.0 + 0.25 * grit.y), 1.0);
    m.metallic = 0.0;
    m.roughness = mix(0.95, 0.6 + 0.3 * random.z, is_brick);

    vec3 inward = -sign(from_middle) * step(to_joints, vec3(to_joint));
    float bevel = is_brick * (1.0 - smoothstep(0.0, 0.08, inside));
    m.normal = bump_normal(s, m.normal, solid_axes(s) * (1.2 * bevel * inward + wear * (0.45 * grit + 0.6 * stains)));
}
