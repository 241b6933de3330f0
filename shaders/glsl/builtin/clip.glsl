// Cuts away all that lies beyond a plane, at one stroke or in ever thinner slices.

param vec3 direction = vec3(0.4, 1.0, 0.3); // [-1, 1] Toward the side that goes, in object space
param float offset = -0.1;                  // [-2, 2] How far along that the cut begins
param int slices = 7;                       // [0, 50] How many are left beyond it; 0 gives a clean cut
param float spacing = 0.16;                 // [0.01, 1] From one slice to the next

float opacity(State s) {
    vec3 p = transform_point(s, WORLD, OBJECT, s.position);
    float beyond = (dot(p, normalize(direction)) - offset) / spacing;
    if (beyond < 0.0) return 1.0;

    float gap = mix(0.25, 1.0, floor(beyond) / float(max(slices, 1)));
    return beyond < float(slices) && fract(beyond) > gap ? 1.0 : 0.0;
}
