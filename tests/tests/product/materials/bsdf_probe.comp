// Samples and evaluates the BSDF of one material, on a surface that faces +z.
#include "lib/bsdf/bsdf.glsl"
#include "lib/material/material.glsl"

struct Setting {
    vec3 wo;
    uint material;
    vec3 normal;
    uint from_inside;
    uint draws;
};

struct Answer {
    vec3 wi;
    uint flags;
    vec3 weight;
    float sampled_pdf_solid;
    vec3 value;
    float pdf_solid;
    vec3 punctual_value;
    vec3 straight;
    vec3 wavelength_weight;
    float dispersed_ior;
};

layout(local_size_x = 64) in;
layout(push_constant, scalar) uniform Push { Setting setting; };
layout(scalar) readonly buffer Questions { vec3 questions[]; }; // Random numbers, or directions
layout(scalar) writeonly buffer Answers { Answer answers[]; };

vec2 point_uv(SurfacePoint point, uint set) { return point.uv; }

void main() {
    const vec3 UP = vec3(0.0, 0.0, 1.0);
    uint index = gl_GlobalInvocationID.x;
    if (index >= questions.length()) return;
    vec3 question = questions[index];

    vec3 tangent = normalize(cross(vec3(0.0, 1.0, 0.0), setting.normal));
    SurfacePoint point = SurfacePoint(vec3(0.0), UP, setting.normal, tangent,
                                      cross(setting.normal, tangent), vec2(0.0), vec4(1.0), 0u,
                                      setting.material, 0u, uvec3(0u), vec3(0.0));
    Surface m = material_surface(point, false);
    bool solid = (material_flags(setting.material) & MATERIAL_SOLID) != 0u;
    bool from_inside = setting.from_inside != 0u;
    float eta = from_inside ? 1.0 / m.ior : m.ior;
    Bsdf b = bsdf_prepare(m, setting.wo, UP, UP, eta, solid, from_inside);

    BsdfSample drawn = bsdf_sample(b, question.xy);
    BsdfValue value = bsdf_eval(b, setting.draws != 0u ? drawn.wi : question);
    Wavelength wavelength = sample_wavelength(question.x);
    Interior interior = material_interior(setting.material);
    answers[index] = Answer(drawn.wi, drawn.flags, drawn.weight, drawn.pdf_solid, value.value,
                            value.pdf_solid, value.value - value.recovered,
                            bsdf_straight_transmittance(m, setting.wo.z, eta, solid),
                            wavelength.weight,
                            ior_at_wavelength(interior.ior, interior.dispersion, wavelength.nm));
}
