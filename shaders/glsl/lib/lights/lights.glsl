// All the lights of a scene. docs/lights.md explains how they are sampled.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "lib/lights/directional.glsl"
#include "lib/lights/environment.glsl"
#include "lib/lights/local.glsl"

#endif
