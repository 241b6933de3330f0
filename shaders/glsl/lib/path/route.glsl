// Hands a traced ray to the kernel that deals with what it found.
#ifndef ROUTE_GLSL
#define ROUTE_GLSL

#include <shared/Hit.glsl>
#include "lib/geometry/tables.glsl"
#include "lib/path/queues.glsl"

layout(scalar) writeonly buffer Hits { Hit hits[]; };
layout(scalar) writeonly buffer Escapes { uint escapes[]; };

void route(uint path, RayHit hit) {
    if (hit.triangle != NONE) {
        uint index = enqueue(QUEUE_HITS);
        hits[index].path = path;
        hits[index].triangle = hit.triangle;
        hits[index].weights = hit.weights;
        if (HAS_INSTANCES != 0) hits[index].first_part = hit.first_part;
    } else if (HAS_ENVIRONMENT != 0 || STAGES_BACKDROP != 0) {
        escapes[enqueue(QUEUE_ESCAPES)] = path;
    }
}

#endif
