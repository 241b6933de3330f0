// Chooses among the lights that have a position: points, spots and emissive triangles.
#ifndef LIGHTS_LOCAL_GLSL
#define LIGHTS_LOCAL_GLSL

#include "lib/lights/emitter.glsl"
#include "lib/lights/punctual.glsl"
#include "lib/lights/tree.glsl"
#include "lib/surface_point.glsl"

// The triangle that a leaf of the main tree stands for. If the leaf is an instance, the walk goes
// on in its shared tree: which side of a plane a point is on is the same in object space.
EmissiveTriangle walk_to_triangle(uint link, Receiver receiver, inout LightWalk walk) {
#if HAS_EMITTER_INSTANCES
    if (link_kind(link) == LINK_INSTANCE) {
        EmitterInstance placed = fetch_EmitterInstance(emitter_instances, link_index(link));
        vec4 rows[3] = placed.world_from_object;
        mat4x3 world_from_object = transpose(mat3x4(rows[0], rows[1], rows[2]));
        mat3 linear = mat3(world_from_object);
        Receiver receiver_object = Receiver(inverse(linear) * (receiver.position - world_from_object[3]),
                                            normalize_or(receiver.normal * linear, vec3(0.0)));
        link = walk_light_tree(placed.root, receiver_object, walk);

        EmissiveTriangle emitter = fetch_EmissiveTriangle(emissive_triangles, walk.pmf > 0.0 ? link_index(link) : 0u);
        [[unroll]] for (int i = 0; i < 3; i++) emitter.corners[i] = world_from_object * vec4(emitter.corners[i], 1.0);
        emitter.part = placed.part;
        emitter.flags |= determinant(linear) < 0.0 ? EMITTER_MIRRORED : 0u;
        return emitter;
    }
#endif
    return fetch_EmissiveTriangle(emissive_triangles, link_index(link));
}

IncidentLight sample_local_light(Receiver receiver, vec2 u, uint extra_random_bits) {
    IncidentLight incident = NO_LIGHT;
#if HAS_LOCAL_LIGHTS
    LightWalk walk = walk_at_random(u.x, extra_random_bits);
    uint link = walk_light_tree(light_index.root, receiver, walk);
    bool punctual = HAS_POINT_LIGHTS != 0 && link_kind(link) == LINK_PUNCTUAL;
#if HAS_POINT_LIGHTS
    if (walk.pmf > 0.0 && punctual) incident = point_light_incident(link_index(link), walk.pmf, receiver);
#endif
#if HAS_EMITTERS
    if (walk.pmf > 0.0 && !punctual) {
        EmissiveTriangle emitter = walk_to_triangle(link, receiver, walk);
        incident = sample_triangle(emitter, walk.pmf, receiver, vec2(walk.u, u.y));
    }
#endif
#endif
    return incident;
}

// The density with which sample_local_light() finds `hit`; 0 if it never does.
float emitter_pdf_solid(Receiver receiver, SurfacePoint hit) {
#if HAS_EMITTERS
    if (hit.part >= light_index.part_count) return 0.0;
    EmissivePart part = emissive_parts[hit.part];
    if (part.first_trail == NONE) return 0.0;
    uint trail = emitter_trails[part.first_trail + hit.triangle];
    if (trail == NONE) return 0.0;

    LightWalk walk = walk_along(part.instance_trail == NONE ? trail : part.instance_trail);
    uint link = walk_light_tree(light_index.root, receiver, walk);
    if (walk.pmf == 0.0) return 0.0;
    walk.trail = trail;
    EmissiveTriangle emitter = walk_to_triangle(link, receiver, walk);
    return walk.pmf * triangle_pdf_solid(emitter, hit.position - receiver.position);
#else
    return 0.0;
#endif
}

#endif
