// Finds where a ray meets the scene: one loop over both levels of the BVH.
//
// On a SIMD machine a step costs what its dearest lane does, so all steps are alike: the same three
// fetches, one test, and at most one push and one pop.
#ifndef TRAVERSE_GLSL
#define TRAVERSE_GLSL

#include <shared/Queue.glsl>
#include "lib/geometry/intersect.glsl"
#include "lib/geometry/visibility.glsl"

// An entry names the siblings that are still to visit, nearest first: from the top, 26 bits for the
// first sibling's index, then two bits each for (third ^ second), (second ^ first) and the first.
// A difference of 0 ends the list. No node's children start at 0, so an entry of 0 is none.
shared uint traversal_stack[STACK_DEPTH * GROUP_SIZE];

uint stack_entry(uint first_child, uvec4 sorted_keys) {
    uint second = sorted_keys.z == NONE ? 0u : (sorted_keys.z ^ sorted_keys.y) & 3u;
    uint third = sorted_keys.w == NONE ? 0u : (sorted_keys.w ^ sorted_keys.z) & 3u;
    return first_child << 6 | third << 4 | second << 2 | (sorted_keys.y & 3u);
}

uint entry_without_first(uint entry) {
    uint second = entry >> 2 & 3u;
    return second == 0u ? 0u : (entry & ~63u) | (entry >> 2 & 12u) | ((entry & 3u) ^ second);
}

// The nearest hit in the tree at `root` that `visibility` accepts; with `any_hit`, the first found.
// Without `top_level`, the tree is one mesh's and the ray is in that mesh's space.
RayHit traverse(uint root, const bool top_level, Ray ray_world, const bool any_hit,
                inout Visibility visibility) {
    RayHit hit = RayHit(NONE, 0u, vec2(0.0), ray_world.t_max);
    BoxRay box_ray_world = prepare_for_boxes(ray_world.origin, ray_world.direction);
    BoxRay box_ray = box_ray_world;
    TriangleRay triangle_ray = prepare_for_triangles(ray_world.direction);

    uint bottom = gl_LocalInvocationIndex;
    uint height = bottom;         // Where the next entry would go
    uint top = 0u;                // The newest entry stays out of memory
    uint instance_height = NONE;  // The height at which the current instance was entered
    uint first_part = 0u;
    uint item = root;
    do {
        uvec4 a = texelFetch(bvh, int(item * 4u));
        uvec4 b = texelFetch(bvh, int(item * 4u + 1u));
        uvec4 c = texelFetch(bvh, int(item * 4u + 2u));
        uint next = NONE;
        uint new_top = 0u;
        bool enters_instance = false;

        if (a.w >= BVH_NODE_TAG) {
            uvec4 keys = intersect_children(a, b, c, box_ray, ray_world.t_min, hit.t);
            if (keys.x != NONE) next = b.w + (keys.x & 3u);
            if (keys.y != NONE) new_top = stack_entry(b.w, keys);
        } else if (top_level && instance_height == NONE) {
            mat3x4 object_from_world = mat3x4(uintBitsToFloat(a), uintBitsToFloat(b), uintBitsToFloat(c));
            vec3 direction = vec4(ray_world.direction, 0.0) * object_from_world;
            box_ray = prepare_for_boxes(vec4(ray_world.origin, 1.0) * object_from_world, direction);
            triangle_ray = prepare_for_triangles(direction);
            uvec4 detail = bvh_detail(item);
            next = detail.x;
            first_part = detail.y;
            enters_instance = true;
        } else {
            PairHits found = intersect_pair(a, b, c, box_ray.origin, triangle_ray, ray_world.t_min, hit.t);
            if (found.first.valid || found.second.valid) {
                keep_visible(found, item, first_part, visibility, hit);
            }
        }

        if (new_top != 0u || enters_instance) {
            if (top != 0u) {
                traversal_stack[height] = top;
                height += GROUP_SIZE;
            }
            top = new_top;
            if (enters_instance) instance_height = height;
        }
        if (next == NONE) {
            if (top == 0u && height != bottom) {
                if (top_level && height == instance_height) {
                    instance_height = NONE;
                    box_ray = box_ray_world;
                }
                height -= GROUP_SIZE;
                top = traversal_stack[height];
            }
            if (top != 0u) next = (top >> 6) + (top & 3u);
            top = entry_without_first(top);
        }
        item = any_hit && hit.triangle != NONE ? NONE : next;
    } while (item != NONE);
    return hit;
}

// The interface that kernels use.
RayHit closest_hit(uint root, Ray ray, inout Visibility visibility) {
    return traverse(root, HAS_INSTANCES != 0, ray, false, visibility);
}

bool any_hit(uint root, Ray ray, inout Visibility visibility) {
    return traverse(root, HAS_INSTANCES != 0, ray, true, visibility).triangle != NONE;
}

#endif
