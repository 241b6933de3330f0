// Reads one material at a list of UVs. The second UV set is the first with its axes swapped.
#include "lib/material/material.glsl"

struct Answer {
    vec3 base_color;
    float opacity;
    vec3 emission;
    float roughness;
    vec3 normal;
    vec3 normal_from_behind;
    vec3 anisotropy_direction;
    vec3 extension_colors[3];
    float factors[11];
};

layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Push { uint setting; }; // The material
layout(scalar) readonly buffer Questions { vec2 questions[]; };
layout(scalar) writeonly buffer Answers { Answer answers[]; };

vec2 point_uv(SurfacePoint point, uint set) { return point.uv.yx; }

void main() {
    const vec3 UP = vec3(0.0, 0.0, 1.0);
    uint index = gl_GlobalInvocationID.x;
    if (index >= questions.length()) return;
    SurfacePoint point = SurfacePoint(vec3(0.0), UP, UP, vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0),
                                      questions[index], vec4(1.0), 0u, setting, 0u, uvec3(0u),
                                      vec3(0.0));
    Surface m = material_surface(point, false);
    vec3 colors[] = {m.specular_color, m.diffuse_transmission_color, m.sheen_color};
    float factors[] = {m.metallic, m.specular, m.transmission, m.diffuse_transmission, m.clearcoat,
                       m.clearcoat_roughness, m.clearcoat_normal.x, m.sheen_roughness, m.anisotropy,
                       m.iridescence, m.iridescence_thickness};
    answers[index] = Answer(m.base_color, material_opacity(point), material_emission(point, UP),
                            m.roughness, m.normal, material_surface(point, true).normal,
                            m.anisotropy_direction, colors, factors);
}
