// Chooses a point at which a ray samples a light in passing, whether or not it scatters there.
//
// Few rays scatter in thin haze, and fewer still near a lamp or in its beam. So some of these points
// are spread evenly, and the others by the angle that a lamp sees (Kulla and Fajardo 2012,
// "Importance sampling techniques for path tracing in participating media").
#ifndef VOLUMES_PASSING_GLSL
#define VOLUMES_PASSING_GLSL

#include "lib/geometry/tables.glsl"
#include "lib/lights/local.glsl"

// As a share of the way to the lamp: keeps the angles apart when it is on the ray's line.
const float LEAST_MISS = 1e-4;
// Under a smaller angle, tan() would not undo atan() well enough.
const float LEAST_ANGLE = 0.01;
// Short of a right angle, past which tan() would change its sign.
const float WIDEST_ANGLE = 1.57;
// Of more points and spots, a random run of this many is weighed.
const uint MOST_LAMPS = 8u;
// Distant lights need points that are spread evenly.
const float EVEN_SHARE = SAMPLES_ENVIRONMENT != 0 || HAS_DIRECTIONAL_LIGHTS != 0 ? 0.5 : 0.125;

// The part of a ray that a lamp lights, as the lamp sees it.
struct Arc {
    float t_nearest; // To the lamp
    float miss;      // Its distance from there
    vec2 angles;     // Of the part's ends, from there
};

struct Passing {
    vec2 range; // Of t
    float even_share;
    Arc arc;
};

Arc arc_from(vec3 lamp, Ray ray) {
    vec3 to_lamp = lamp - ray.origin;
    float t_nearest = dot(to_lamp, ray.direction);
    float miss = max(length(cross(to_lamp, ray.direction)), LEAST_MISS * abs(t_nearest) + 1e-12);
    vec2 angles = atan((vec2(ray.t_min, ray.t_max) - t_nearest) / miss);
    return Arc(t_nearest, miss, clamp(angles, -WIDEST_ANGLE, WIDEST_ANGLE));
}

// Along the arc, the cosine to a spot's axis is a sinusoid of the angle.
Arc arc_from(PunctualLight lamp, Ray ray) {
    Arc arc = arc_from(lamp.position_world, ray);
    if (lamp.cone_scale == 0.0) return arc;
    vec3 to_nearest = (ray.origin + arc.t_nearest * ray.direction - lamp.position_world) / arc.miss;
    vec2 axis = vec2(dot(lamp.axis_world, to_nearest), dot(lamp.axis_world, ray.direction));
    float half_width = acos(clamp(-lamp.cone_offset / (lamp.cone_scale * length(axis)), -1.0, 1.0));
    float middle = atan(axis.y, axis.x);
    arc.angles = vec2(max(arc.angles.x, middle - half_width), min(arc.angles.y, middle + half_width));
    return arc;
}

bool is_wide(Arc arc) { return arc.angles.y - arc.angles.x > LEAST_ANGLE; }

// Draws a point or a spot by the light that it sheds on the ray.
void aim_at_a_lamp(inout Passing plan, Ray ray, float u, uint random_bits) {
    uint count = light_index.point_count, nth = 0u;
    uint first = count > MOST_LAMPS ? random_bits % count : 0u;
    float total = 0.0;
    do {
        uint index = first + nth < count ? first + nth : first + nth - count;
        PunctualLight lamp = fetch_PunctualLight(punctual_lights, light_index.directional_count + index);
        Arc arc = arc_from(lamp, ray);
        float weight = is_wide(arc) ? mean_component(lamp.intensity) * (arc.angles.y - arc.angles.x) / arc.miss : 0.0;
        total += weight;
        float share = weight / max(total, LEAST_WEIGHT);
        if (u < share) plan = Passing(plan.range, EVEN_SHARE, arc);
        u = min(u < share ? u / share : (u - share) / (1.0 - share), BELOW_ONE);
    } while (++nth < min(count, MOST_LAMPS));
}

// Asks the light tree, from a random point on the ray.
void aim_at_an_emitter(inout Passing plan, Ray ray, vec2 u, uint random_bits) {
    Receiver receiver = Receiver(ray.origin + mix(ray.t_min, ray.t_max, u.y) * ray.direction, vec3(0.0));
    IncidentLight light = sample_local_light(receiver, vec2(u.x, 0.5), random_bits);
    Arc arc = arc_from(receiver.position + light.distance * light.direction, ray);
    if (light.distance > 0.0 && is_wide(arc)) plan = Passing(plan.range, 0.5, arc);
}

Passing plan_passing(Ray ray, vec2 u, uint random_bits) {
    Passing plan = Passing(vec2(ray.t_min, ray.t_max), 1.0, Arc(0.0, 1.0, vec2(0.0, 1.0)));
    if (HAS_POINT_LIGHTS != 0) aim_at_a_lamp(plan, ray, u.x, random_bits);
    if (HAS_EMITTERS != 0 && plan.even_share == 1.0) aim_at_an_emitter(plan, ray, u, random_bits);
    return plan;
}

float passing_sample(Passing plan, float u) {
    if (u < plan.even_share) return mix(plan.range.x, plan.range.y, u / plan.even_share);
    float angle = mix(plan.arc.angles.x, plan.arc.angles.y, (u - plan.even_share) / (1.0 - plan.even_share));
    return clamp(plan.arc.t_nearest + plan.arc.miss * tan(angle), plan.range.x, plan.range.y);
}

// Per metre.
float passing_pdf(Passing plan, float t) {
    Arc arc = plan.arc;
    // The same tan() as in sampling, and a little slack, so that no sample falls outside by rounding.
    vec2 ends = arc.t_nearest + arc.miss * tan(arc.angles);
    float slack = 1e-6 * abs(t);
    float by_angle = arc.miss / ((arc.angles.y - arc.angles.x) * (square(arc.miss) + square(t - arc.t_nearest)));
    bool is_on_arc = t >= ends.x - slack && t <= ends.y + slack;
    return mix(is_on_arc ? by_angle : 0.0, 1.0 / (plan.range.y - plan.range.x), plan.even_share);
}

#endif
