// Stores what one kernel hands to the next, which reads it as texels.
#ifndef RECORD_GLSL
#define RECORD_GLSL

// Stores the first `count` of a record's 64-bit words, at a stride of whole texels. lavapipe scatters
// each component of a store apart, so wide words halve its work. A macro, since it takes a buffer.
#define STORE_RECORD(buffer, index, words, count) \
    [[unroll]] for (uint word = 0u; word < count; word++) buffer[index * (count + 1u & ~1u) + word] = words[word];

#endif
