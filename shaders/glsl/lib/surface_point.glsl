// A point on a triangle, with the mesh's attributes interpolated there.
#ifndef SURFACE_POINT_GLSL
#define SURFACE_POINT_GLSL

struct SurfacePoint {
    vec3 position;        // World space, like the directions, which are unit vectors
    vec3 geometry_normal; // Out of the front, also under a mirroring transform
    vec3 normal;          // Interpolated, on the side of geometry_normal
    vec3 tangent;         // Perpendicular to normal, toward growing u
    vec3 bitangent;       // Perpendicular to both: up in a glTF normal map, toward shrinking v
    vec2 uv;              // Set 0; point_uv() gives the others
    vec4 color;           // White if the mesh has no vertex colours
    uint part;            // Index of the placed part: one material of one instance
    uint material;        // Index of its material
    uint triangle;        // Index within the part
    uvec3 vertices;       // Indices within the part
    vec3 weights;         // Barycentric coordinates
};

// Defined in lib/geometry/attributes.glsl. A set that the mesh lacks reads as set 0.
vec2 point_uv(SurfacePoint point, uint set);

#endif
