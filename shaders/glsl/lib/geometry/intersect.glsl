// A ray against one BVH item: four boxes, or two triangles. BvhItem describes the layout.
#ifndef INTERSECT_GLSL
#define INTERSECT_GLSL

#include "lib/geometry/tables.glsl"

const float LEAST_SLOPE = 1e-18;    // Keeps the reciprocal of a direction finite
const float SLAB_SLACK = 1.000001;  // Covers the rounding of distances to far boxes (Ize 2013)

struct BoxRay {
    vec3 origin;
    vec3 inverse_direction;
};

BoxRay prepare_for_boxes(vec3 origin, vec3 direction) {
    bvec3 too_flat = lessThan(abs(direction), vec3(LEAST_SLOPE));
    return BoxRay(origin, 1.0 / mix(direction, vec3(LEAST_SLOPE), too_flat));
}

vec4 bytes_of(uint word) { return vec4(ivec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 0xffu)); }

uvec2 ascending(uvec2 pair) { return uvec2(min(pair.x, pair.y), max(pair.x, pair.y)); }

// One key for each child, in the order of visit: the bits of its distance with its slot in the lowest
// two, or NONE if it is missed.
uvec4 intersect_children(uvec4 head, uvec4 low, uvec4 high, BoxRay ray, float t_min, float t_max,
                         const bool farthest_first) {
    vec3 cell = uintBitsToFloat(uvec3(high.w << 21, high.w << 11, high.w << 1) & 0x7fe00000u);
    vec3 t_cell = cell * ray.inverse_direction;
    vec3 t_origin = (uintBitsToFloat(head.xyz) - ray.origin) * ray.inverse_direction;
    bvec3 backward = lessThan(ray.inverse_direction, vec3(0.0));
    uvec3 near = mix(low.xyz, high.xyz, backward);
    uvec3 far = mix(high.xyz, low.xyz, backward);

    vec4 enter = vec4(t_min), leave = vec4(t_max);
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        enter = max(enter, fma(bytes_of(near[axis]), vec4(t_cell[axis]), vec4(t_origin[axis])));
        leave = min(leave, fma(bytes_of(far[axis]), vec4(t_cell[axis]), vec4(t_origin[axis])));
    }
    const uvec4 SLOTS = uvec4(0, 1, 2, 3);
    uvec4 keys = (farthest_first ? ~floatBitsToUint(leave) : floatBitsToUint(enter)) & 0x7ffffffcu | SLOTS;
    keys = mix(uvec4(NONE), keys, lessThanEqual(enter, leave * SLAB_SLACK));
    keys = mix(uvec4(NONE), keys, lessThan(ivec4(SLOTS), ivec4(head.w - BVH_NODE_TAG)));

    keys = uvec4(ascending(keys.xy), ascending(keys.zw));
    keys.xzyw = uvec4(ascending(keys.xz), ascending(keys.yw));
    keys.yz = ascending(keys.yz);
    return keys;
}

// The direction, and two axes across it. Their lengths cancel out of the barycentric coordinates.
struct TriangleRay {
    vec3 direction;
    vec3 across_x;
    vec3 across_y;
};

TriangleRay prepare_for_triangles(vec3 direction) {
    vec3 d = direction;
    vec3 across = mix(vec3(0.0, -d.z, d.y), vec3(-d.y, d.x, 0.0), bvec3(abs(d.x) > abs(d.z)));
    return TriangleRay(direction, across, cross(direction, across));
}

struct TriangleHit {
    float t;     // FAR_AWAY for a miss
    vec3 normal; // Of any length, in the tree's space, going by the order of the vertices alone
    vec3 areas;  // Proportional to the barycentric coordinates
};

vec2 weights_of(vec3 areas) { return areas.yz / (areas.x + areas.y + areas.z); }

struct PairHits {
    TriangleHit first;
    TriangleHit second;
    vec3 corner; // Of both
};

// The test is watertight as in Woop, Benthin and Wald 2013: a vertex lands on the same point of the
// plane across the ray whichever triangle it belongs to, and swapping an edge's ends negates its
// function exactly. Both rest on `precise`, which forbids fusing and reordering.
vec2 seen_along(TriangleRay ray, vec3 v) {
    precise float x = v.x * ray.across_x.x + v.y * ray.across_x.y + v.z * ray.across_x.z;
    precise float y = v.x * ray.across_y.x + v.y * ray.across_y.y + v.z * ray.across_y.z;
    return vec2(x, y);
}

float edge_function(vec2 from, vec2 to) {
    precise float area = from.x * to.y - from.y * to.x;
    return area;
}

// The distance comes from the plane, not from `areas`: its error is then that of the coordinates
// along the normal alone, so a huge floor needs no larger ray offset than a small one.
TriangleHit resolve_triangle(vec3 areas, vec3 normal, vec3 to_vertex, vec3 direction, float t_min, float t_max) {
    float slope = dot(normal, direction);
    float t = dot(normal, to_vertex) / slope;
    bool inside = (min_component(areas) >= 0.0) != (max_component(areas) <= 0.0);
    bool valid = all(bvec4(inside, slope != 0.0, t > t_min, t < t_max));
    return TriangleHit(mix(FAR_AWAY, t, valid), normal, areas);
}

PairHits intersect_pair(uvec4 a, uvec4 b, uvec4 c, vec3 origin, TriangleRay ray, float t_min, float t_max) {
    vec3 v0 = uintBitsToFloat(a.xyz), v1 = uintBitsToFloat(b.xyz), v2 = uintBitsToFloat(c.xyz);
    vec3 v3 = uintBitsToFloat(uvec3(a.w, b.w, c.w));
    precise vec3 to0 = v0 - origin, to1 = v1 - origin, to2 = v2 - origin, to3 = v3 - origin;
    vec2 p0 = seen_along(ray, to0), p1 = seen_along(ray, to1);
    vec2 p2 = seen_along(ray, to2), p3 = seen_along(ray, to3);
    float diagonal = edge_function(p2, p0);
    vec3 first = vec3(edge_function(p1, p2), diagonal, edge_function(p0, p1));
    vec3 second = vec3(edge_function(p2, p3), edge_function(p3, p0), -diagonal);
    return PairHits(resolve_triangle(first, cross(v1 - v0, v2 - v0), to0, ray.direction, t_min, t_max),
                    resolve_triangle(second, cross(v2 - v0, v3 - v0), to0, ray.direction, t_min, t_max), v0);
}

#endif
