// The light of one emissive triangle, in world space.
#ifndef LIGHTS_EMITTER_GLSL
#define LIGHTS_EMITTER_GLSL

#include "lib/lights/incident.glsl"
#include "lib/lights/tables.glsl"
#if HAS_VARYING_EMITTERS || HAS_SHADED_EMITTERS
#include "lib/geometry/attributes.glsl"
#include "lib/material/material.glsl"
#endif
#if HAS_SHADED_EMITTERS
#include "lib/shading/emission.glsl"
#endif

// What the triangle emits at a point. Whatever makes a surface's emission vary belongs here.
vec3 emitted_radiance(EmissiveTriangle emitter, vec3 weights, Receiver receiver, vec3 direction) {
#if HAS_SHADED_EMITTERS
    if ((emitter.flags & EMITTER_SHADED) != 0u) {
        SurfacePoint point = surface_point(emitter.part, emitter.triangle, emitter.corners, weights);
        return shaded_emission(point, Sight(receiver.position, direction, current_sight.depth + 1u));
    }
#endif
#if HAS_VARYING_EMITTERS
    if ((emitter.flags & EMITTER_VARIES) != 0u) {
        SurfacePoint point = surface_point(emitter.part, emitter.triangle, emitter.corners, weights);
        return material_emission(point, -direction) * material_opacity(point);
    }
#endif
    return emitter.radiance;
}

// Uniform barycentric coordinates, by the low-distortion map of Heitz 2019.
vec3 triangle_weights(vec2 u) {
    vec2 b = u - 0.5 * min(u.x, u.y);
    return vec3(b, 1.0 - b.x - b.y);
}

// The density of a uniform point of the triangle at `offset` from the receiver; 0 from a dark side.
float triangle_pdf_solid(EmissiveTriangle emitter, vec3 offset) {
    vec3 area = 0.5 * cross(emitter.corners[1] - emitter.corners[0], emitter.corners[2] - emitter.corners[0]);
    float facing = (emitter.flags & EMITTER_MIRRORED) != 0u ? dot(area, offset) : -dot(area, offset);
    facing = (emitter.flags & EMITTER_DOUBLE_SIDED) != 0u ? abs(facing) : facing;
    float distance_squared = length_squared(offset);
    float distance_cubed = distance_squared * sqrt(distance_squared);
    // Edge-on the density has no bound, and MIS squares it.
    const float LEAST_SOLID_ANGLE = 1e-18;
    return facing > LEAST_SOLID_ANGLE * distance_cubed ? distance_cubed / facing : 0.0;
}

IncidentLight sample_triangle(EmissiveTriangle emitter, float pmf, Receiver receiver, vec2 u) {
    vec3 weights = triangle_weights(u);
    vec3 offset = weights.x * (emitter.corners[0] - receiver.position)
                + weights.y * (emitter.corners[1] - receiver.position)
                + weights.z * (emitter.corners[2] - receiver.position);
    float distance = length(offset);
    vec3 direction = offset / max(distance, LEAST_WEIGHT);
    return IncidentLight(direction, distance, emitted_radiance(emitter, weights, receiver, direction),
                         pmf * triangle_pdf_solid(emitter, offset), false);
}

#endif
