// Finds where a ray meets the scene: one loop over both levels of the BVH.
//
// On a SIMD machine a step costs what its dearest lane does, so all steps are alike: the same three
// fetches, one test, and a push or a pop. Choices are made with mix(), which is never a branch.
#ifndef GEOMETRY_DESCENT_GLSL
#define GEOMETRY_DESCENT_GLSL

#include "lib/geometry/intersect.glsl"
#include "lib/geometry/stack.glsl"
#include "lib/geometry/visibility.glsl"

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

// A ray on its way through a tree.
struct Descent {
    uint item; // To visit next; NONE at the end
    Stack stack;
    NearestHit nearest;
    Ray ray_world;
    BoxRay box_ray_world;
    // These are of the instance that the ray is in, and in its space.
    uint instance_height; // Of the stack when it was entered; NONE outside any
    uint first_part;
    BoxRay box_ray;
    TriangleRay triangle_ray;
    vec4 eye;
};

Descent begin_descent(uint root, Ray ray, Visibility visibility) {
    BoxRay box_ray = prepare_for_boxes(ray.origin, ray.direction);
    return Descent(root, empty_stack(), NearestHit(NONE, 0u, vec3(1.0), ray.t_max, ray.t_max), ray, box_ray,
                   NONE, 0u, box_ray, prepare_for_triangles(ray.direction), visibility.eye);
}

// Returns the root of the instance's tree.
uint enter_instance(inout Descent d, mat3x4 object_from_world, vec4 eye_world) {
    vec3 direction = vec4(d.ray_world.direction, 0.0) * object_from_world;
    d.box_ray = prepare_for_boxes(vec4(d.ray_world.origin, 1.0) * object_from_world, direction);
    d.triangle_ray = prepare_for_triangles(direction);
    d.eye.xyz = eye_world * object_from_world;
    uvec4 detail = bvh_detail(d.item);
    d.first_part = detail.y;
    d.instance_height = d.stack.height;
    return detail.x;
}

void leave_instance_if(inout Descent d, bool leaves) {
    d.instance_height = mix(d.instance_height, NONE, leaves);
    d.box_ray.origin = mix(d.box_ray.origin, d.box_ray_world.origin, bvec3(leaves));
    d.box_ray.inverse_direction = mix(d.box_ray.inverse_direction, d.box_ray_world.inverse_direction, bvec3(leaves));
}

// Visits one item. With `any_hit`, the first hit that `visibility` accepts ends the descent.
// Without `top_level`, the tree is one mesh's and the ray is in that mesh's space.
void take_step(inout Descent d, const bool top_level, const bool any_hit, inout Visibility visibility) {
    uvec4 a = texelFetch(bvh, int(d.item * 4u));
    uvec4 b = texelFetch(bvh, int(d.item * 4u + 1u));
    uvec4 c = texelFetch(bvh, int(d.item * 4u + 2u));
    bool is_node = a.w >= BVH_NODE_TAG;
    bool is_instance = top_level && !is_node && d.instance_height == NONE;
    float t_min = d.ray_world.t_min, reach = d.nearest.rank * (1.0 + DECAL_LEAD);
    uint child = NONE;
    uint siblings = 0u;
    if (is_node) {
        // What is near a shadow ray's start is mostly the surface that it leaves, which seldom stops it.
        uvec4 keys = intersect_children(a, b, c, d.box_ray, t_min, reach, any_hit);
        child = mix(b.w + (keys.x & 3u), NONE, keys.x == NONE);
        siblings = stack_entry(b.w, keys);
    }
    if (is_instance) {
        child = enter_instance(d, mat3x4(uintBitsToFloat(a), uintBitsToFloat(b), uintBitsToFloat(c)), visibility.eye);
    }
    if (!is_node && !is_instance) {
        PairHits found = intersect_pair(a, b, c, d.box_ray.origin, d.triangle_ray, t_min, reach);
        float handicap = drop_unseen(found, d.item, d.first_part, d.triangle_ray.direction, d.eye, visibility);
        keep_nearer(d.nearest, found.first, handicap, d.item * 2u, d.first_part);
        keep_nearer(d.nearest, found.second, handicap, d.item * 2u + 1u, d.first_part);
    }
    if (top_level) leave_instance_if(d, child == NONE && d.stack.height == d.instance_height);
    d.item = next_item(d.stack, child, siblings);
    if (any_hit) d.item = mix(NONE, d.item, d.nearest.triangle == NONE);
}

RayHit hit_of(Descent d) {
    return RayHit(d.nearest.triangle, d.nearest.first_part, weights_of(d.nearest.areas), d.nearest.t);
}

RayHit traverse(uint root, const bool top_level, Ray ray, const bool any_hit, inout Visibility visibility) {
    Descent d = begin_descent(root, ray, visibility);
    do take_step(d, top_level, any_hit, visibility); while (d.item != NONE);
    return hit_of(d);
}

#endif
