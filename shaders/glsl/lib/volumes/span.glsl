// Cuts a ray into spans, along each of which it is in the same volumes.
//
// A path remembers nothing of them: whether a point is inside a mesh follows from the side on which
// the ray next meets that mesh.
#ifndef VOLUMES_SPAN_GLSL
#define VOLUMES_SPAN_GLSL

#include "lib/volumes/tables.glsl"
#if HAS_MESH_VOLUMES
#include "lib/geometry/traverse.glsl"
#endif

// Unrolled, a loop keeps the passages in registers.
#if VOLUME_OVERLAP <= 4
#define OVER_PASSAGES [[unroll]]
#else
#define OVER_PASSAGES [[dont_unroll]]
#endif

// The ray as one volume sees it: in the unit cube, and starting where the span does.
struct Passage {
    uint volume;
    uint first_cell;
    float side;
    bool glows;
    vec3 origin;
    vec3 direction;
    vec3 inverse_direction;
};

struct Span {
    float start;
    float end;
    bool is_last;
    uint count;
    Passage passages[VOLUME_OVERLAP];
};

// Whether the ray starts inside the mesh. Lowers `end` to where that changes.
bool starts_inside_mesh(uint root, uint boundary, Ray ray, inout float end) {
#if HAS_MESH_VOLUMES
    Visibility visibility = visibility_of(BOUNDARY_RAY, boundary, Sampler(0u, 0u));
    RayHit hit = closest_hit(root, ray, visibility);
    if (hit.triangle == NONE) return false;
    end = min(end, hit.t);
    return dot(ray.direction, hit_point(hit).point.geometry_normal) > 0.0;
#else
    return true;
#endif
}

// Shifts the others along: an index that differs between threads would put them all in memory.
void add_passage(inout Span span, Passage passage) {
    OVER_PASSAGES for (uint i = VOLUME_OVERLAP - 1u; i > 0u; i--) span.passages[i] = span.passages[i - 1u];
    span.passages[0] = passage;
    span.count = min(span.count + 1u, VOLUME_OVERLAP);
}

// The span that starts at ray.t_min. `root` is that of the scene's BVH.
void open_span(inout Span span, uint root, Ray ray) {
    span.start = ray.t_min;
    span.end = ray.t_max;
    span.count = 0u;
    float last_exit = ray.t_min;
    uint index = 0u;
    do {
        PlacedVolume volume = placed_volume(index);
        mat4x3 cube_from_world = matrix_from_rows(volume.cube_from_world);
        vec3 direction = mat3(cube_from_world) * ray.direction;
        BoxRay box_ray = prepare_for_boxes(cube_from_world * vec4(ray.origin, 1.0), direction);
        vec2 range = range_in_box(box_ray, vec3(0.0), vec3(1.0));
        bool is_met = max(range.x, ray.t_min) < range.y;
        bool is_inside = is_met && range.x <= ray.t_min;
        if (is_met) {
            span.end = min(span.end, is_inside ? range.y : range.x);
            last_exit = max(last_exit, range.y);
        }
        if (HAS_MESH_VOLUMES != 0 && is_inside && volume.boundary != NONE) {
            Ray within_box = Ray(ray.origin, ray.t_min, ray.direction, range.y);
            is_inside = starts_inside_mesh(root, volume.boundary, within_box, span.end);
        }
        if (is_inside) {
            add_passage(span, Passage(index, volume.first_cell, float(volume.side), volume.glows != 0u,
                                      box_ray.origin + ray.t_min * direction, direction, box_ray.inverse_direction));
        }
    } while (++index < volume_index.count);
    span.is_last = span.end >= min(last_exit, ray.t_max);
}

#endif
