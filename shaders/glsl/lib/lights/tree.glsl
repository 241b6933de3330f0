// The walk down a light tree (after Conty Estevez and Kulla 2018), LIGHT_TREE_WIDTH children at a
// time. Choosing a light and finding the pmf of a given one are the same code, so they agree.
#ifndef LIGHTS_TREE_GLSL
#define LIGHTS_TREE_GLSL

#include "lib/lights/incident.glsl"
#include "lib/lights/tables.glsl"

// Inside a cluster the distance to its centre says little: it counts as at least this many RMS radii.
const float CLUSTER_NEAREST = 0.8;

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

// The half sides of its box, and its RMS radius.
vec4 cluster_size(LightCluster cluster) {
    ivec4 counts = ivec4((uvec4(cluster.size) >> uvec4(0u, 6u, 12u, 18u)) & 63u);
    return vec4(counts) * uintBitsToFloat((cluster.size >> 24) << 23);
}

// 0 if the cluster shines evenly all around, as most do near the root.
uint sharpness_byte(LightCluster cluster) { return cluster.emission >> 16 & 0xffu; }

vec3 cluster_axis(LightCluster cluster) {
    vec2 p = vec2(ivec2(uvec2(cluster.emission) << uvec2(24u, 16u)) >> 24) * (1.0 / 127.0);
    float z = 1.0 - abs(p.x) - abs(p.y);
    p -= max(-z, 0.0) * vec2(sign_not_zero(p.x), sign_not_zero(p.y));
    return vec3(p, z) * inversesqrt(dot(p, p) + z * z);
}

// The share of its peak that a cluster sends toward the receiver: 1 - sharpness * (1 - cos θ), for the
// most favourable point of its box.
float cluster_lobe(LightCluster cluster, vec3 half_sides, vec3 offset, float inverse_distance) {
    vec3 axis = cluster_axis(cluster);
    float sharpness = uintBitsToFloat((sharpness_byte(cluster) << CLUSTER_SHARPNESS_SHIFT) + CLUSTER_SHARPNESS_BIAS);
    float ahead = dot(abs(axis), half_sides) - dot(axis, offset);
    float lobe = sharpness * ahead + (1.0 - sharpness) * length(offset) + abs(1.0 - sharpness) * length(half_sides);
    return clamp(lobe * inverse_distance, 0.0, 1.0);
}

// Estimates the illuminance from a cluster. It is zero only if that is certainly zero.
float cluster_importance(LightCluster cluster, Receiver receiver) {
    vec3 offset = cluster.center - receiver.position;
    vec4 size = cluster_size(cluster);
    float inverse_distance = inversesqrt(max(length_squared(offset), square(CLUSTER_NEAREST * size.w)));

    // The height over the receiver's horizon, raised where only part of the box is above it.
    float height = dot(receiver.normal, offset);
    height = max(height, 0.5 * (height + dot(abs(receiver.normal), size.xyz)));
    float received = takes_any_side(receiver) ? 1.0 : clamp(height * inverse_distance, 0.0, 1.0);

    float emitted = uintBitsToFloat(((cluster.emission >> 24) << CLUSTER_PEAK_SHIFT) + CLUSTER_PEAK_BIAS);
    if (sharpness_byte(cluster) != 0u) emitted *= cluster_lobe(cluster, size.xyz, offset, inverse_distance);
    return cluster.link == 0u ? 0.0 : emitted * received * square(inverse_distance);
}

// Stretches the part of [0, 1) that was chosen back over all of it, which keeps `u` stratified.
void reuse_choice(inout LightWalk walk, float within, float pmf) {
    walk.stretch /= max(pmf, LEAST_WEIGHT);
    bool spent = walk.stretch > MOST_STRETCH;
    walk.random_bits = walk.random_bits * 747796405u + 2891336453u; // The LCG under PCG (O'Neill 2014)
    walk.u = spent ? float(walk.random_bits >> 8) / 16777216.0 : clamp(within, 0.0, BELOW_ONE);
    walk.stretch = spent ? 1.0 : walk.stretch;
}

// Takes one step, and returns the link to the child.
uint choose_child(LightNode node, Receiver receiver, inout LightWalk walk) {
    float importances[LIGHT_TREE_WIDTH];
    float total = 0.0;
    [[unroll]] for (uint slot = 0u; slot < LIGHT_TREE_WIDTH; slot++) {
        importances[slot] = cluster_importance(node.children[slot], receiver);
        total += importances[slot];
    }

    float target = walk.u * total;
    uint link = node.children[0].link;
    float importance = importances[0];
    float start = 0.0;
    float before = 0.0;
    [[unroll]] for (uint slot = 1u; slot < LIGHT_TREE_WIDTH; slot++) {
        before += importances[slot - 1u];
        // A driver may sum `total` in another order, so the last slots must not be reached by rounding.
        bool reached = walk.retraces ? slot == (walk.trail & 7u) : target >= before && importances[slot] > 0.0;
        link = reached ? node.children[slot].link : link;
        importance = reached ? importances[slot] : importance;
        start = reached ? before : start;
    }

    float pmf = importance / max(total, LEAST_WEIGHT);
    walk.pmf *= pmf;
    walk.trail >>= 3;
    reuse_choice(walk, (target - start) / max(importance, LEAST_WEIGHT), pmf);
    return link;
}

// Returns the link to a leaf, unless the walk's pmf has become zero.
uint walk_light_tree(uint root, Receiver receiver, inout LightWalk walk) {
    uint link = LINK_NODE | root;
    do {
        link = choose_child(fetch_LightNode(light_nodes, link_index(link)), receiver, walk);
    } while (HAS_DEEP_LIGHT_TREE != 0 && link_kind(link) == LINK_NODE && walk.pmf > 0.0);
    return link;
}

#endif
