// The standard library: all that a user's shader can call without an include.
// It binds no buffer. What it knows of the scene, the engine puts into the structs of state.glsl.
#ifndef STD_GLSL
#define STD_GLSL

// For the global variables that a shader gives no value.
#extension GL_EXT_null_initializer : require

#include "lib/math.glsl"
#include "std/state.glsl"
#include "std/spaces.glsl"
#include "std/noise.glsl"
#include "std/cells.glsl"
#include "std/bump.glsl"
#include "std/images.glsl"
#include "std/lighting.glsl"

#endif
