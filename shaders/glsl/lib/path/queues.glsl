// The queues between the kernels. Each segment has its own, so none is ever reset.
#ifndef QUEUES_GLSL
#define QUEUES_GLSL

#include "lib/path/wave.glsl"

layout(scalar) buffer Queues { Queue queues[]; };

uint queue_index(uint kind, uint segment) { return segment * QUEUES_PER_SEGMENT + kind; }

// Whether this thread has an entry of this segment's queue to work on.
bool has_entry(uint kind) {
    return gl_GlobalInvocationID.x < queues[queue_index(kind, wave.segment)].count;
}

uint groups_for(uint entries) { return (entries + GROUP_SIZE - 1u) / GROUP_SIZE; }

// Takes a place in a queue, with one atomic for all the threads of a subgroup that ask together.
// Whoever starts a new workgroup's worth of entries also counts that workgroup.
uint enqueue(uint kind, uint segment) {
    uint queue = queue_index(kind, segment);
    uvec4 asking = subgroupBallot(true);
    uint first = 0u;
    if (subgroupElect()) {
        uint count = subgroupBallotBitCount(asking);
        first = atomicAdd(queues[queue].count, count);
        uint new_groups = groups_for(first + count) - groups_for(first);
        if (new_groups != 0u) {
            atomicAdd(queues[queue].groups.x, new_groups);
            if (first == 0u) queues[queue].groups.y = queues[queue].groups.z = 1u;
        }
    }
    return subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(asking);
}

uint enqueue(uint kind) { return enqueue(kind, wave.segment); }

#endif
