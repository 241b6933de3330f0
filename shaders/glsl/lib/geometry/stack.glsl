// The items of the BVH that a ray has still to visit.
//
// An entry names siblings, in the order of visit: from the top, 26 bits for the first sibling's index, then
// two bits each for (third ^ second), (second ^ first) and the first. A difference of 0 ends the
// list. No node's children start at 0, so an entry of 0 is none.
#ifndef GEOMETRY_STACK_GLSL
#define GEOMETRY_STACK_GLSL

#include <shared/Queue.glsl>
#include "lib/math.glsl"
#include "lib/thread.glsl"

// The newest entries are shifted through registers. On a CPU that is far cheaper than a scatter
// and a gather, and on a GPU it saves shared memory.
const int HELD_ENTRIES = 6;

shared uint spilled_entries[(STACK_DEPTH - HELD_ENTRIES) * GROUP_SIZE];

struct Stack {
    uint held[HELD_ENTRIES]; // The newest first
    uint next_spill;         // A place in spilled_entries
    uint height;
};

Stack empty_stack() {
    Stack stack;
    [[unroll]] for (int i = 0; i < HELD_ENTRIES; i++) stack.held[i] = 0u;
    stack.next_spill = thread_in_group();
    stack.height = 0u;
    return stack;
}

// The entry for all but the first of the children that a ray meets.
uint stack_entry(uint first_child, uvec4 sorted_keys) {
    uvec2 differences = mix((sorted_keys.zw ^ sorted_keys.yz) & 3u, uvec2(0u), equal(sorted_keys.zw, uvec2(NONE)));
    uint entry = first_child << 6 | differences.y << 4 | differences.x << 2 | (sorted_keys.y & 3u);
    return mix(entry, 0u, sorted_keys.y == NONE);
}

uint first_of_entry(uint entry) { return mix((entry >> 6) + (entry & 3u), NONE, entry == 0u); }

uint entry_without_first(uint entry) {
    uint second = entry >> 2 & 3u;
    return mix((entry & ~63u) | (entry >> 2 & 12u) | ((entry & 3u) ^ second), 0u, second == 0u);
}

// The item to visit next: `child`, whose `siblings` are kept for later; else the newest, or NONE.
uint next_item(inout Stack stack, uint child, uint siblings) {
    const int LAST = HELD_ENTRIES - 1;
    bool pops = child == NONE;
    uint item = mix(child, first_of_entry(stack.held[0]), pops);
    stack.held[0] = mix(stack.held[0], entry_without_first(stack.held[0]), pops);
    bool grows = siblings != 0u, shrinks = pops && stack.held[0] == 0u;
    if (grows && stack.held[LAST] != 0u) {
        spilled_entries[stack.next_spill] = stack.held[LAST];
        stack.next_spill += GROUP_SIZE;
    }
    uint newer = siblings;
    [[unroll]] for (int i = 0; i <= LAST; i++) {
        uint own = stack.held[i], older = i < LAST ? stack.held[min(i + 1, LAST)] : 0u;
        stack.held[i] = mix(mix(own, older, shrinks), newer, grows);
        newer = own;
    }
    if (stack.held[0] == 0u && stack.next_spill >= GROUP_SIZE) {
        stack.next_spill -= GROUP_SIZE;
        stack.held[0] = spilled_entries[stack.next_spill];
    }
    stack.height += uint(grows) - uint(shrinks);
    return item;
}

#endif
