// Numbers the threads of a workgroup.
#ifndef THREAD_GLSL
#define THREAD_GLSL

// lavapipe finds gl_LocalInvocationIndex with three integer divisions for each thread. Its subgroups
// are always full, which those of a GPU need not be.
uint thread_in_group() {
    return RUNS_ON_CPU != 0 ? gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID : gl_LocalInvocationIndex;
}

#endif
