// What the lobes have in common. Within a lobe, directions are unit vectors that point away from
// the surface, in a shading frame whose +z is the normal on wo's side, unless it says otherwise.
#ifndef LOBE_GLSL
#define LOBE_GLSL

struct LobeValue {
    vec3 value; // f * cos(theta_i)
    float pdf_solid;
};

const LobeValue NO_VALUE = LobeValue(vec3(0.0), 0.0);

#endif
