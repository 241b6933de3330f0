// Hands a traced ray to the kernel that deals with what it found.
#ifndef ROUTE_GLSL
#define ROUTE_GLSL

#include "lib/path/hits.glsl"

layout(scalar) writeonly buffer Escapes { uint escapes[]; };

void route(uint path, RayHit hit) {
    if (hit.triangle != NONE) {
        enqueue_hit(path, hit);
    } else if (HAS_ENVIRONMENT != 0 || STAGES_BACKDROP != 0) {
        escapes[enqueue(QUEUE_ESCAPES)] = path;
    }
}

#endif
