// Which light is taken to pass through glass without bending.
//
// Any light passes a smooth thin pane that way, which is exact. A punctual light, which no refracted
// path could find, also passes solid glass and nearly smooth panes: a departure from physics,
// without which a bulb would hold its light in.
#ifndef STRAIGHT_LIGHT_GLSL
#define STRAIGHT_LIGHT_GLSL

#include "lib/bsdf/bsdf.glsl"

// Rougher panes scatter widely enough for light sampling at the pane to converge.
const float ROUGHEST_CLEAR_PANE = 0.3;

bool passes_all_light(Surface m, bool is_solid) { return !is_solid && surface_is_smooth(m); }

bool passes_punctual_light(Surface m, bool is_solid) { return is_solid || m.roughness <= ROUGHEST_CLEAR_PANE; }

#endif
