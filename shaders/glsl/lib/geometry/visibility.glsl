// Which of the triangles on a ray stop it: back-face culling, alpha, and glass in a shadow.
#ifndef VISIBILITY_GLSL
#define VISIBILITY_GLSL

#include "lib/geometry/hit.glsl"
#include "lib/geometry/intersect.glsl"
#include "lib/material/material.glsl"
#include "lib/sampler.glsl"
#include "lib/shading/opacity.glsl"

const uint CAMERA_RAY = 0u; // Passes the back of a single-sided surface
const uint BOUNCE_RAY = 1u; // Meets both sides
const uint SHADOW_RAY = 2u; // Passes glass, and notes that it did
const uint SOLID_RAY = 3u;  // Meets nothing but the boundaries of solids
const uint BOUNDARY_RAY = 4u; // Meets nothing but the mesh around one volume, of which `shell` is a part

// A surface with alpha wins against one that is nearer by less than this share, so that a decal in
// the plane of its wall is on top, as a rasteriser draws it.
const float DECAL_LEAD = HAS_ALPHA != 0 ? 1e-5 : 0.0;

struct Visibility {
    uint kind;       // A constant, so that each kernel keeps only its own rules
    uint shell;      // The part that a camera ray culled first; other rays pass its front
    Sampler random;  // Decides where alpha is between 0 and 1
    vec4 eye;        // The camera in homogeneous coordinates, for rays with a shell
    bool is_punctual; // The shadow ray's light, which solid glass does not stop
    bool rounds_alpha; // Alpha above a half stops the ray, in place of a draw
    float t_shell;
    bool met_glass;
};

Visibility visibility_of(uint kind, uint shell, Sampler random) {
    return Visibility(kind, shell, random, vec4(0.0), false, false, FAR_AWAY, false);
}

// Whether the ray may pass even a surface that is neither glass nor sheer.
bool has_rules_for_all(Visibility v) {
    if (v.kind == SOLID_RAY || v.kind == BOUNDARY_RAY) return true;
    return HAS_SINGLE_SIDED != 0 && (v.kind == CAMERA_RAY || v.shell != NONE);
}

// Whether a hit needs a closer look at all.
bool has_rules(Visibility v) {
    if (HAS_ALPHA != 0 || HAS_MESH_VOLUMES != 0) return true;
    if (HAS_TRANSMISSION != 0 && v.kind == SHADOW_RAY) return true;
    return has_rules_for_all(v);
}

// Whether the front of a single-sided triangle lets light in to what the camera saw through a shell.
// The shell itself does. So do the other walls and hulls that the camera looks through, but not the
// far side of an ordinary body, and not the walls of a room that the camera is in.
bool lets_light_in(uint part, uint flags, bool faces_eye, Visibility v) {
    return part == v.shell || all(bvec3(v.shell != NONE, (flags & PART_BODY) == 0u, !faces_eye));
}

// Positive where the ray's direction and the eye are on a triangle's front. All is in the tree's
// space, and `normal` goes by the order of the vertices alone.
vec2 heights_over(vec3 normal, vec3 corner, uint flags, vec3 direction, vec4 eye) {
    const uint REVERSED = PART_FLATTENED | PART_MIRRORED;
    vec3 front = normal * ((flags & REVERSED) == REVERSED ? -1.0 : 1.0);
    return front * mat2x3(direction, eye.xyz - eye.w * corner);
}

bool stops_ray(RayHit hit, uint part, uint flags, vec2 heights, inout Visibility v) {
#if HAS_MESH_VOLUMES
    if (v.kind == BOUNDARY_RAY) {
        PlacedPart met = placed_part(part), wanted = placed_part(v.shell);
        return met.instance == wanted.instance && met.material == wanted.material;
    }
    if ((flags & PART_INVISIBLE) != 0u) return false;
#endif
    if (v.kind == SOLID_RAY) return (flags & MATERIAL_SOLID) != 0u;

    if (HAS_SINGLE_SIDED != 0 && (flags & (MATERIAL_DOUBLE_SIDED | MATERIAL_SOLID)) == 0u) {
        bool from_behind = heights.x > 0.0;
        if (v.kind == CAMERA_RAY && from_behind) {
            if (hit.t < v.t_shell) {
                v.t_shell = hit.t;
                v.shell = part;
            }
            return false;
        }
        if (v.kind != CAMERA_RAY && !from_behind && lets_light_in(part, flags, heights.y >= 0.0, v)) return false;
    }
#if HAS_ALPHA
    if ((flags & MATERIAL_ALPHA) != 0u) {
        SurfacePoint point = hit_point(hit).point;
        // One draw for each triangle, since spatial splits let a ray meet a triangle twice.
        float draw = v.rounds_alpha ? 0.5 : sample_1d(v.random, hash(part, point.triangle));
        if (shaded_opacity(point, current_sight) <= draw) return false;
    }
#endif
    if (HAS_TRANSMISSION != 0 && v.kind == SHADOW_RAY && (flags & MATERIAL_TRANSMITS) != 0u) {
        v.met_glass = true;
        return (flags & MATERIAL_SOLID) != 0u && !v.is_punctual;
    }
    return true;
}

// Turns into misses the triangles of a pair that the ray passes, as far as that matters: once the
// nearer one stops it, the other is left alone.
// `direction` and `eye` are in the tree's space.
// Returns the factor on their distances with which they compete against other hits.
float drop_unseen(inout PairHits found, uint item, uint first_part, vec3 direction, vec4 eye, inout Visibility v) {
    float handicap = 1.0;
    bool undecided = all(bvec2(has_rules(v), min(found.first.t, found.second.t) < FAR_AWAY));
    if (undecided) do {
        bool second = found.second.t < found.first.t;
        TriangleHit nearer = second ? found.second : found.first;
        RayHit candidate = RayHit(item * 2u + uint(second), first_part, weights_of(nearer.areas), nearer.t);
        uint part = hit_part(candidate);
        uint flags = placed_part(part).flags;
        vec2 heights = heights_over(nearer.normal, found.corner, flags, direction, eye);
        bool passes = !stops_ray(candidate, part, flags, heights, v);
        if (HAS_ALPHA != 0 && (flags & MATERIAL_ALPHA) != 0u) handicap = 1.0 - DECAL_LEAD;
        found.first.t = mix(found.first.t, FAR_AWAY, passes && !second);
        found.second.t = mix(found.second.t, FAR_AWAY, passes && second);
        undecided = passes && min(found.first.t, found.second.t) < FAR_AWAY;
    } while (undecided);
    return handicap;
}

#endif
