// Roughens the material for bounced rays only, so that a small light makes no fireflies by way of it.
// The material looks as it did, but its caustics and its image in a mirror are blurred.

param float roughness = 0.65; // [0, 1] The least that a bounced ray sees

void surface(State s, inout Surface m) {
    if (s.depth > 0) m.roughness = max(m.roughness, roughness);
}
