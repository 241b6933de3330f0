// What every light sampler takes and gives. All vectors are in world space.
#ifndef LIGHTS_INCIDENT_GLSL
#define LIGHTS_INCIDENT_GLSL

#include "lib/math.glsl"

struct Receiver {
    vec3 position;
    vec3 normal; // Light from behind it may be ignored. Zero: light from any side counts
};

struct IncidentLight {
    vec3 direction;  // Toward the light
    float distance;  // FAR_AWAY if infinite
    vec3 radiance;   // Of a punctual light, the illuminance head-on
    float pdf_solid; // With the choice of light; of a punctual light, that pmf alone; 0: no sample
    bool punctual;
};

const IncidentLight NO_LIGHT = IncidentLight(vec3(0.0, 1.0, 0.0), 0.0, vec3(0.0), 0.0, false);

// Keeps a division by a weight of zero finite. The sample is then dropped for its pdf of zero.
const float LEAST_WEIGHT = 1e-36;

bool takes_any_side(Receiver receiver) { return receiver.normal == vec3(0.0); }

#endif
