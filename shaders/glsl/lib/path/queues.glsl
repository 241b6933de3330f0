// The queues between the kernels. Each segment has its own, so none is ever reset.
//
// A wave is dealt out among strands, each with its own stretch of every queue, and a path stays in
// its strand. A dispatch has a row of workgroups for each. A CPU runs a row on one core, so its cores
// share no counter and no cache line.
#ifndef QUEUES_GLSL
#define QUEUES_GLSL

#include <shared/GroupCounts.glsl>
#include "lib/path/wave.glsl"
#include "lib/thread.glsl"

layout(scalar) buffer Queues { Queue queues[]; };
layout(scalar) buffer Launches { GroupCounts launches[]; };

// A dispatch grows by this many workgroups at a time, since all strands share its size.
const uint GROWTH_GROUPS = 4u;

uint strand_count() { return gl_NumWorkGroups.y; }
uint strand_queues(uint segment) { return segment * strand_count() + gl_WorkGroupID.y; }
uint strand_start() { return gl_WorkGroupID.y * wave.strand_length; }
uint place_in_strand() { return gl_WorkGroupID.x * GROUP_SIZE + thread_in_group(); }

// Whether this thread has an entry of this segment's queue to work on.
bool has_entry(uint kind) { return place_in_strand() < queues[strand_queues(wave.segment)].lengths[kind]; }

uint own_entry() { return strand_start() + place_in_strand(); }

// The slot whose path this thread starts. Strands take turns, so that all get a fair share of the picture.
uint own_slot() {
    uint turn = place_in_strand() / STRAND_TURN * strand_count() + gl_WorkGroupID.y;
    return turn * STRAND_TURN + place_in_strand() % STRAND_TURN;
}

uint groups_for(uint entries) {
    const uint STEP = GROWTH_GROUPS * GROUP_SIZE;
    return (entries + STEP - 1u) / STEP * GROWTH_GROUPS;
}

// Takes a place in a queue, with one atomic for all the threads of a subgroup that ask together.
// Whoever needs more workgroups than the strand had also makes the dispatch that large.
uint enqueue(uint kind, uint segment) {
    uvec4 asking = subgroupBallot(true);
    uint first = 0u;
    if (subgroupElect()) {
        uint count = subgroupBallotBitCount(asking);
        first = atomicAdd(queues[strand_queues(segment)].lengths[kind], count);
        if (groups_for(first + count) != groups_for(first)) {
            uint launch = segment * QUEUES_PER_SEGMENT + kind;
            if (atomicMax(launches[launch].x, groups_for(first + count)) == 0u) {
                launches[launch].y = strand_count();
                launches[launch].z = 1u;
            }
        }
    }
    return strand_start() + subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(asking);
}

uint enqueue(uint kind) { return enqueue(kind, wave.segment); }

#endif
