// Where a path that has left the scene meets the ground, the backdrop shows by the share of the
// ground's light that the scene lets pass.
//
// One light is kept of several candidates, in proportion to what it gives the ground, and the backdrop
// shows as far as a shadow ray gets to it. Where nothing is in the way, there is thus no noise at all.

#include "lib/bsdf/diffuse.glsl"
#include "lib/path/backdrop.glsl"
#include "lib/path/direct_light.glsl"

layout(scalar) readonly buffer Escapes { uint escapes[]; };

const vec3 UP = vec3(0.0, 1.0, 0.0);
// Each way of sampling gives so many candidates. With more, the choice leans less on how good it is.
const uint STRATA = 4u;
const float STRATUM = 1.0 / float(STRATA);

void weigh(inout LightChoice choice, IncidentLight light, float share) {
    if (light.pdf_solid <= 0.0) return;
    float illuminance = share * luminance(light.radiance) * light.direction.y / light.pdf_solid;
    if (illuminance > 0.0) resample(choice, light, illuminance);
}

// The environment's own sampling is after its highlights alone, so the cosine finds the rest. The two
// share each direction by the balance heuristic.
void weigh_environment(inout LightChoice choice, Receiver receiver, vec2 u) {
    vec3 direction = diffuse_sample(UP, u);
    float pdf_solid = diffuse_pdf_solid(UP, direction) + environment_pdf_solid(receiver, direction);
    weigh(choice, IncidentLight(direction, FAR_AWAY, environment_radiance(direction), pdf_solid, false), STRATUM);

    IncidentLight highlight = sample_environment(receiver, u);
    if (highlight.pdf_solid > 0.0) highlight.pdf_solid += diffuse_pdf_solid(UP, highlight.direction);
    weigh(choice, highlight, STRATUM);
}

LightChoice choose_light(Receiver receiver, Sampler random) {
    // The stratum that `u` lies in also steers the choice, so that among equal candidates the one
    // that is kept is as well spread as `u`.
    vec2 u = sample_2d(random, DECIDE_LIGHT);
    float within = fract(u.x * float(STRATA));
    LightChoice choice = no_light_choice(random);
    choice.u = min((floor(u.x * float(STRATA)) + sample_1d(random, DECIDE_KIND_OF_LIGHT)) * STRATUM, BELOW_ONE);

    if (HAS_DIRECTIONAL_LIGHTS != 0) weigh(choice, sample_directional_light(receiver, u.y), 1.0);
    uint stratum = 0u;
    do {
        vec2 u_stratum = vec2(min((float(stratum) + within) * STRATUM, BELOW_ONE), u.y);
        if (HAS_ENVIRONMENT != 0) weigh_environment(choice, receiver, u_stratum);
        if (HAS_LOCAL_LIGHTS != 0) {
            uint bits = random_bits(random, DECIDE_LIGHT + stratum);
            weigh(choice, sample_local_light(receiver, u_stratum, bits), STRATUM);
        }
    } while (++stratum < STRATA);
    return choice;
}

void main() {
    if (!has_entry(QUEUE_ESCAPES)) return;
    Path path = load_path(escapes[own_entry()]);
    if (!sees_ground(path)) return;
    current_sight = sight_of(path);
    float t = (view.ground_height - path.origin_world.y) / path.direction_world.y;
    vec3 position = path.origin_world + t * path.direction_world;
    position.y = view.ground_height;

    vec3 shown = matte_throughput(path);
    if (HAS_MATTE == 0) shown = HAS_ENVIRONMENT != 0 ? path.throughput * environment_radiance(path.direction_world) : vec3(0.0);
    LightChoice choice = choose_light(Receiver(position, UP), path_sampler(path.slot));
    ShadowRay shadow = shadow_ray_to(choice.light, path, position, position, NO_SOLIDS);
    // Where no light falls, there is no shadow: a ray of no length always arrives.
    if (choice.weight_sum == 0.0) shadow.t_max = 0.0;
    // The ground has no caustics, so all its light passes glass as a punctual light's does.
    shadow.slot_and_flags |= SHADOW_OF_GROUND | SHADOW_PUNCTUAL;
    shadow.radiance = shown;
    enqueue_shadow_ray(shadow);
}
