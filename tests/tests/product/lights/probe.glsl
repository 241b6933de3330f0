// Asks the lights one question for each thread. probe.rs describes them.

#include "lib/geometry/traverse.glsl"
#include "lib/lights/lights.glsl"

layout(local_size_x = 64) in;

struct Question {
    Receiver receiver;
    vec3 given;
};

struct Answer {
    vec3 direction;
    float distance;
    vec3 radiance;
    float pdf_solid;
    uint punctual;
};

layout(scalar) readonly buffer Questions { Question questions[]; };
layout(scalar) writeonly buffer Answers { Answer answers[]; };
layout(push_constant, scalar) uniform Push { uint samples; };

IncidentLight sampled(Receiver receiver, vec2 u) {
    if (SAMPLES_ENVIRONMENT != 0) return sample_environment(receiver, u);
    return sample_local_light(receiver, u, hash(gl_GlobalInvocationID.x));
}

IncidentLight seen(Receiver receiver, vec3 direction) {
#if SAMPLES_ENVIRONMENT
    return IncidentLight(direction, FAR_AWAY, environment_radiance(direction), environment_pdf_solid(receiver, direction), false);
#else
    Ray ray;
    ray.origin = receiver.position;
    ray.direction = direction;
    ray.t_min = 0.0;
    ray.t_max = FAR_AWAY;
    Visibility visibility = visibility_of(BOUNCE_RAY, NONE, Sampler(0u, 0u));
    RayHit hit = closest_hit(SCENE_ROOT, ray, visibility);
    if (hit.triangle == NONE) return NO_LIGHT;
    SurfacePoint point = hit_point(hit).point;
    return IncidentLight(direction, hit.t, material_emission(point, -direction), emitter_pdf_solid(receiver, point), false);
#endif
}

void main() {
    if (gl_GlobalInvocationID.x >= questions.length()) return;
    Question question = questions[gl_GlobalInvocationID.x];
    IncidentLight found;
    if (samples != 0u) found = sampled(question.receiver, question.given.xy);
    else found = seen(question.receiver, question.given);
    answers[gl_GlobalInvocationID.x] = Answer(found.direction, found.distance, found.radiance, found.pdf_solid, uint(found.punctual));
}
