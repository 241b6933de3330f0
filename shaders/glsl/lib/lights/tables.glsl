// The tables of punctual lights and emitters.
#ifndef LIGHTS_TABLES_GLSL
#define LIGHTS_TABLES_GLSL

#include <shared/EmissivePart.glsl>
#include <shared/EmissiveTriangle.glsl>
#include <shared/EmitterInstance.glsl>
#include <shared/LightIndex.glsl>
#include <shared/LightNode.glsl>
#include <shared/PunctualLight.glsl>

layout(scalar) readonly buffer LightIndexBlock { LightIndex light_index; };
uniform usamplerBuffer light_nodes;
uniform usamplerBuffer punctual_lights;
uniform usamplerBuffer emissive_triangles;
uniform usamplerBuffer emitter_instances;
layout(scalar) readonly buffer EmissiveParts { EmissivePart emissive_parts[]; };
layout(scalar) readonly buffer EmitterTrails { uint emitter_trails[]; };

#endif
