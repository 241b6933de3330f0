// Finds where a ray meets the scene: one loop over both levels of the BVH.
//
// On a SIMD machine a step costs what its dearest lane does, so all steps are alike: the same three
// fetches, one test, and a push or a pop. Choices are made with mix(), which is never a branch.
#ifndef GEOMETRY_WALK_GLSL
#define GEOMETRY_WALK_GLSL

#include <shared/Queue.glsl>
#include "lib/geometry/intersect.glsl"
#include "lib/geometry/visibility.glsl"

// An entry names the siblings that are still to visit, nearest first: from the top, 26 bits for the
// first sibling's index, then two bits each for (third ^ second), (second ^ first) and the first.
// A difference of 0 ends the list. No node's children start at 0, so an entry of 0 is none.
shared uint traversal_stack[(STACK_DEPTH + 2) * GROUP_SIZE];

struct NearestHit {
    uint triangle;
    uint first_part;
    vec3 areas;
    float t;
    float rank; // The distance with which it competes
};

void keep_nearer(inout NearestHit nearest, TriangleHit found, float handicap, uint triangle, uint first_part) {
    float rank = found.t * handicap;
    bool nearer = HAS_ALPHA != 0 ? all(bvec2(rank < nearest.rank, found.t < FAR_AWAY)) : rank < nearest.rank;
    nearest.triangle = mix(nearest.triangle, triangle, nearer);
    nearest.first_part = mix(nearest.first_part, first_part, nearer);
    nearest.areas = mix(nearest.areas, found.areas, bvec3(nearer));
    nearest.rank = mix(nearest.rank, rank, nearer);
    nearest.t = HAS_ALPHA != 0 ? mix(nearest.t, found.t, nearer) : nearest.rank;
}

// The entry for all but the nearest of the children that a ray meets.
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

// The nearest hit in the tree at `root` that `visibility` accepts; with `any_hit`, the first found.
// Without `top_level`, the tree is one mesh's and the ray is in that mesh's space.
RayHit traverse(uint root, const bool top_level, Ray ray_world, const bool any_hit,
                inout Visibility visibility) {
    NearestHit nearest = NearestHit(NONE, 0u, vec3(1.0), ray_world.t_max, ray_world.t_max);
    BoxRay box_ray_world = prepare_for_boxes(ray_world.origin, ray_world.direction);
    BoxRay box_ray = box_ray_world;
    TriangleRay triangle_ray = prepare_for_triangles(ray_world.direction);
    vec4 eye = visibility.eye;

    uint top = 0u;                                      // The newest entry
    uint height = gl_LocalInvocationIndex + GROUP_SIZE; // Its place
    uint instance_height = NONE;                        // The height when the instance was entered
    uint first_part = 0u;
    uint item = root;
    do {
        // Whether or not they will be needed: a push or a pop then takes no branch and no wait.
        traversal_stack[height] = top;
        uint under_top = traversal_stack[height - GROUP_SIZE];

        uvec4 a = texelFetch(bvh, int(item * 4u));
        uvec4 b = texelFetch(bvh, int(item * 4u + 1u));
        uvec4 c = texelFetch(bvh, int(item * 4u + 2u));
        bool is_node = a.w >= BVH_NODE_TAG;
        bool is_instance = top_level && !is_node && instance_height == NONE;
        float reach = nearest.rank * (1.0 + DECAL_LEAD);
        uint child = NONE;
        uint siblings = 0u;
        if (is_node) {
            uvec4 keys = intersect_children(a, b, c, box_ray, ray_world.t_min, reach);
            child = mix(b.w + (keys.x & 3u), NONE, keys.x == NONE);
            siblings = stack_entry(b.w, keys);
        }
        if (is_instance) {
            mat3x4 object_from_world = mat3x4(uintBitsToFloat(a), uintBitsToFloat(b), uintBitsToFloat(c));
            vec3 direction = vec4(ray_world.direction, 0.0) * object_from_world;
            box_ray = prepare_for_boxes(vec4(ray_world.origin, 1.0) * object_from_world, direction);
            triangle_ray = prepare_for_triangles(direction);
            eye.xyz = visibility.eye * object_from_world;
            uvec4 detail = bvh_detail(item);
            child = detail.x;
            first_part = detail.y;
            instance_height = height;
        }
        if (!is_node && !is_instance) {
            PairHits found = intersect_pair(a, b, c, box_ray.origin, triangle_ray, ray_world.t_min, reach);
            float handicap = drop_unseen(found, item, first_part, triangle_ray.direction, eye, visibility);
            keep_nearer(nearest, found.first, handicap, item * 2u, first_part);
            keep_nearer(nearest, found.second, handicap, item * 2u + 1u, first_part);
        }

        bool pops = child == NONE;
        if (top_level) {
            bool leaves_instance = pops && height == instance_height;
            instance_height = mix(instance_height, NONE, leaves_instance);
            box_ray.origin = mix(box_ray.origin, box_ray_world.origin, bvec3(leaves_instance));
            box_ray.inverse_direction = mix(box_ray.inverse_direction, box_ray_world.inverse_direction, bvec3(leaves_instance));
        }
        item = mix(child, first_of_entry(top), pops);
        uint rest = mix(top, entry_without_first(top), pops);
        top = mix(mix(rest, under_top, pops && rest == 0u), siblings, siblings != 0u);
        height += mix(0u, GROUP_SIZE, siblings != 0u) - mix(0u, GROUP_SIZE, pops && rest == 0u);
        if (any_hit) item = mix(NONE, item, nearest.triangle == NONE);
    } while (item != NONE);
    return RayHit(nearest.triangle, nearest.first_part, weights_of(nearest.areas), nearest.t);
}

#endif
