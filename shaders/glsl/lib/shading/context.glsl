// What all stages of users' shaders share: the time, the spaces, and the report of a bad value.
#ifndef SHADING_CONTEXT_GLSL
#define SHADING_CONTEXT_GLSL

#include <shared/ShadingContext.glsl>
#include "lib/math.glsl"
#include "std/state.glsl"

layout(scalar) readonly buffer ShadingContextBlock { ShadingContext shading_context; };
layout(scalar) writeonly buffer ShaderFaults { uint shader_faults[]; };

float scene_time() { return shading_context.time; }

// Kernels work about an origin of their own, which shaders do not see.
vec3 scene_position(vec3 kernel_position) { return kernel_position + shading_context.origin; }

mat4x3 scene_placement(mat4x3 kernel_from_object) {
    kernel_from_object[3] = scene_position(kernel_from_object[3]);
    return kernel_from_object;
}

Spaces spaces_of(mat4x3 kernel_from_object) {
    vec4 rows[3] = shading_context.kernel_from_camera;
    mat4x3 kernel_from_camera = transpose(mat3x4(rows[0], rows[1], rows[2]));
    return Spaces(scene_placement(kernel_from_object), scene_placement(kernel_from_camera),
                  shading_context.raster_center, shading_context.raster_scale, shading_context.orthographic != 0u);
}

// A NaN or a value out of range was made harmless. The host warns once, by the shader's name.
void report_fault(uint shader_use) { shader_faults[shader_use & SHADER_NUMBER_MASK] = 1u; }

#endif
