// The solids that a ray is in: a stack of up to four placed parts.
//
// Where solids overlap, the one entered last fills the overlap, and leaving another is no event.
// So a liquid that reaches into its glass meets it without an air gap.
#ifndef SOLIDS_GLSL
#define SOLIDS_GLSL

#include "lib/bsdf/dispersion.glsl"
#include "lib/geometry/tables.glsl"
#include "lib/material/material.glsl"

const Interior VACUUM = Interior(vec3(0.0), 1.0, 0.0);

Interior innermost(uvec4 solids) {
    Interior interior = VACUUM;
    if (HAS_SOLIDS != 0 && solids.x != NONE) interior = material_interior(placed_part(solids.x).material);
    return interior;
}

vec3 transmittance_within(uvec4 solids, float metres) { return exp(-innermost(solids).absorption * metres); }

// What lies on the far side of a surface.
struct Crossing {
    uvec4 beyond;
    bool is_interface; // False if the surface is within a solid that takes precedence
};

Crossing leave_solid(uvec4 solids, uint part) {
    if (solids.x == NONE) return Crossing(solids, true);
    if (solids.x != part) {
        if (solids.y == part) return Crossing(uvec4(solids.xzw, NONE), false);
        if (solids.z == part) return Crossing(uvec4(solids.xyw, NONE), false);
        if (solids.w == part) return Crossing(uvec4(solids.xyz, NONE), false);
        // One body may be split into parts or meshes, and so be left through another than it was entered by.
        PlacedPart entered = placed_part(solids.x), left = placed_part(part);
        if (entered.instance != left.instance && entered.material != left.material) return Crossing(solids, true);
    }
    return Crossing(uvec4(solids.yzw, NONE), true);
}

Crossing cross_surface(uvec4 solids, uint part, bool is_solid, bool from_behind) {
    if (HAS_SOLIDS == 0 || !is_solid) return Crossing(solids, true);
    if (from_behind) return leave_solid(solids, part);
    return Crossing(uvec4(part, solids.xyz), true);
}

// The medium on the outer side of the surface.
Interior surroundings(uvec4 solids, Crossing crossing, bool leaves_solid) {
    return innermost(leaves_solid ? crossing.beyond : solids);
}

// The index of refraction beyond a surface over that before it.
float relative_ior(float own_ior, float surrounding_ior, bool leaves_solid) {
    return leaves_solid ? surrounding_ior / own_ior : own_ior / surrounding_ior;
}

#endif
