// The light of one punctual source, as KHR_lights_punctual defines it.
#ifndef LIGHTS_PUNCTUAL_GLSL
#define LIGHTS_PUNCTUAL_GLSL

#include "lib/lights/incident.glsl"
#include "lib/lights/tables.glsl"
#include "lib/shading/light.glsl"

// What a light of any kind sends along `outward`. Whatever shapes a light's beam belongs here.
vec3 punctual_intensity(PunctualLight source, vec3 outward, Receiver receiver) {
#if HAS_LIGHT_SHADERS
    if (source.shader_use != 0u) {
        vec3 up = cross(source.right_world, source.axis_world);
        mat4x3 placement = mat4x3(source.right_world, up, -source.axis_world, source.position_world);
        float distance = dot(receiver.position - source.position_world, outward);
        source.intensity = shaded_intensity(source.shader_use, source.intensity, placement, receiver.position, outward, distance);
    }
#endif
    float cone = dot(source.axis_world, outward) * source.cone_scale + source.cone_offset;
    return source.intensity * square(clamp(cone, 0.0, 1.0));
}

IncidentLight directional_light_incident(uint index, float pmf, Receiver receiver) {
    PunctualLight source = fetch_PunctualLight(punctual_lights, index);
    vec3 illuminance = punctual_intensity(source, source.axis_world, receiver);
    return IncidentLight(-source.axis_world, FAR_AWAY, illuminance, pmf, true);
}

// A point or a spot.
IncidentLight point_light_incident(uint index, float pmf, Receiver receiver) {
    PunctualLight source = fetch_PunctualLight(punctual_lights, index);
    vec3 offset = source.position_world - receiver.position;
    float distance_squared = max(length_squared(offset), LEAST_WEIGHT);
    float inverse_distance = inversesqrt(distance_squared);
    vec3 direction = offset * inverse_distance;
    float window = max(1.0 - square(distance_squared * square(source.inverse_range)), 0.0);
    vec3 illuminance = punctual_intensity(source, -direction, receiver) * (window / distance_squared);
    bool arrives = max_component(illuminance) > 0.0 && distance_squared > LEAST_WEIGHT;
    return IncidentLight(direction, distance_squared * inverse_distance, illuminance, arrives ? pmf : 0.0, true);
}

#endif
