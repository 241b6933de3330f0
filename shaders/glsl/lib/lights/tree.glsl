// The walk down a light tree (after Conty Estevez and Kulla 2018), LIGHT_TREE_WIDTH children at a
// time. Choosing a light and finding the pmf of a given one are the same code, so they agree.
#ifndef LIGHTS_TREE_GLSL
#define LIGHTS_TREE_GLSL

#include "lib/lights/incident.glsl"
#include "lib/lights/tables.glsl"

const uint LIGHT_TREE_WIDTH = 1u << LIGHT_TREE_SLOT_BITS;

// Inside a cluster the distance to its centre says little: it counts as at least this many RMS radii.
const float CLUSTER_NEAREST = 0.7;

// Once `u` has been stretched this much it has few bits left, and no stratification worth keeping.
const float MOST_STRETCH = 4096.0;

struct LightWalk {
    bool retraces; // Follows `trail` instead of choosing by `u`
    uint trail;
    float u;
    float stretch; // Of `u`, since it was fresh
    uint random_bits;
    float pmf;     // Of the steps so far; 0 if no light below reaches the receiver
};

LightWalk walk_at_random(float u, uint random_bits) { return LightWalk(false, 0u, u, 1.0, random_bits, 1.0); }
LightWalk walk_along(uint trail) { return LightWalk(true, trail, 0.0, 1.0, 0u, 1.0); }

uint link_kind(uint link) { return link & ~LINK_INDEX_MASK; }
uint link_index(uint link) { return link & LINK_INDEX_MASK; }

vec3 cluster_center(LightCluster cluster, LightTree node) {
    ivec3 steps = ivec3(uvec3(cluster.center) << uvec3(22u, 12u, 2u)) >> 22;
    return node.center + vec3(steps) * (node.scale * CLUSTER_CENTER_STEP);
}

// The half sides of its box, and its RMS radius.
vec4 cluster_size(LightCluster cluster, LightTree node) {
    vec4 roots = vec4(ivec4((uvec4(cluster.size) >> uvec4(0u, 8u, 16u, 24u)) & 0xffu));
    return roots * roots * (node.scale * CLUSTER_SIZE_STEP);
}

vec3 cluster_axis(LightCluster cluster) {
    vec2 p = vec2(ivec2(uvec2(cluster.emission) << uvec2(24u, 16u)) >> 24) * (1.0 / 127.0);
    float z = 1.0 - abs(p.x) - abs(p.y);
    p -= max(-z, 0.0) * vec2(sign_not_zero(p.x), sign_not_zero(p.y));
    return vec3(p, z) * inversesqrt(dot(p, p) + z * z);
}

// Estimates the illuminance from a cluster. It is zero only if that is certainly zero.
float cluster_importance(LightCluster cluster, LightTree node, Receiver receiver) {
    vec3 offset = cluster_center(cluster, node) - receiver.position;
    vec4 size = cluster_size(cluster, node);
    float inverse_distance = inversesqrt(max(length_squared(offset), square(CLUSTER_NEAREST * size.w)));

    // The height over the receiver's horizon, raised where only part of the box is above it.
    float height = dot(receiver.normal, offset);
    height = max(height, 0.5 * (height + dot(abs(receiver.normal), size.xyz)));
    float received = takes_any_side(receiver) ? 1.0 : clamp(height * inverse_distance, 0.0, 1.0);

    // 1 - sharpness * (1 - cos θ), times the distance, for the most favourable point of the box.
    vec3 axis = cluster_axis(cluster);
    uint sharpness_bits = ((cluster.emission >> 16) & 0xffu) << CLUSTER_SHARPNESS_SHIFT;
    float sharpness = uintBitsToFloat(sharpness_bits + CLUSTER_SHARPNESS_BIAS);
    float ahead = dot(abs(axis), size.xyz) - dot(axis, offset);
    float lobe = sharpness * ahead + (1.0 - sharpness) * length(offset) + abs(1.0 - sharpness) * length(size.xyz);
    float emitted = clamp(lobe * inverse_distance, 0.0, 1.0);

    float peak = uintBitsToFloat(((cluster.emission >> 24) << CLUSTER_PEAK_SHIFT) + CLUSTER_PEAK_BIAS);
    return cluster.link == 0u ? 0.0 : peak * emitted * received * square(inverse_distance);
}

// Stretches the part of [0, 1) that was chosen back over all of it, which keeps `u` stratified.
void reuse_choice(inout LightWalk walk, float within, float pmf) {
    walk.stretch /= max(pmf, LEAST_WEIGHT);
    bool spent = walk.stretch > MOST_STRETCH;
    walk.random_bits = walk.random_bits * 747796405u + 2891336453u; // The LCG under PCG (O'Neill 2014)
    walk.u = spent ? float(walk.random_bits >> 8) / 16777216.0 : clamp(within, 0.0, BELOW_ONE);
    walk.stretch = spent ? 1.0 : walk.stretch;
}

// Takes one step, and returns the slot of the child.
uint choose_cluster(LightTree node, Receiver receiver, inout LightWalk walk) {
    float importances[LIGHT_TREE_WIDTH];
    float total = 0.0;
    [[unroll]] for (uint slot = 0u; slot < LIGHT_TREE_WIDTH; slot++) {
        LightCluster cluster = fetch_LightCluster(light_clusters, node.first_cluster + slot);
        importances[slot] = cluster_importance(cluster, node, receiver);
        total += importances[slot];
    }

    float target = walk.u * total;
    uint chosen = 0u;
    float importance = importances[0];
    float start = 0.0;
    float before = 0.0;
    [[unroll]] for (uint slot = 1u; slot < LIGHT_TREE_WIDTH; slot++) {
        before += importances[slot - 1u];
        bool reached = walk.retraces ? slot == walk.trail % LIGHT_TREE_WIDTH : target >= before;
        chosen = reached ? slot : chosen;
        importance = reached ? importances[slot] : importance;
        start = reached ? before : start;
    }

    float pmf = importance / max(total, LEAST_WEIGHT);
    walk.pmf *= pmf;
    walk.trail /= LIGHT_TREE_WIDTH;
    reuse_choice(walk, (target - start) / max(importance, LEAST_WEIGHT), pmf);
    return chosen;
}

// Returns the link to a leaf, unless the walk's pmf has become zero.
uint walk_light_tree(LightTree node, Receiver receiver, inout LightWalk walk) {
    uint link;
    do {
        uint slot = choose_cluster(node, receiver, walk);
        LightCluster cluster = fetch_LightCluster(light_clusters, node.first_cluster + slot);
        link = cluster.link;
        float half_side = max_component(cluster_size(cluster, node).xyz);
        float scale = uintBitsToFloat(floatBitsToUint(half_side * CLUSTER_SCALE_MARGIN) & 0x7f800000u);
        node = LightTree(cluster_center(cluster, node), max(scale, CLUSTER_MIN_SCALE), link);
    } while (HAS_DEEP_LIGHT_TREE != 0 && link_kind(link) == LINK_NODE && walk.pmf > 0.0);
    return link;
}

#endif
