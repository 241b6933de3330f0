// Shares the light of emitters and of the environment between light sampling and BSDF sampling.
#ifndef MIS_GLSL
#define MIS_GLSL

#include "lib/lights/lights.glsl"
#include "lib/path/path.glsl"

// Veach's power heuristic, in a form that cannot overflow.
float mis_weight(float pdf_solid, float other_pdf_solid) {
    return 1.0 / (1.0 + square(min(other_pdf_solid / pdf_solid, 1e18)));
}

// Whether light sampling at the last bounce could have found what the path's ray finds.
bool has_rival(Path path) { return path.pdf_solid > 0.0; }

// The point for which lights were sampled at the last bounce.
Receiver last_receiver(Path path) {
    vec3 normal = has_state(path, PATH_LIT_ALL_AROUND) ? vec3(0.0) : unpack_direction(path.receiver_normal);
    return Receiver(path.origin_world - path.travelled * path.direction_world, normal);
}

#endif
