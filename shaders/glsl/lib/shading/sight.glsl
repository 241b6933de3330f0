// The ray through which shaders see a surface.
#ifndef SHADING_SIGHT_GLSL
#define SHADING_SIGHT_GLSL

struct Sight {
    vec3 origin;
    vec3 direction; // A unit vector
    uint depth;     // Bounces before the ray
};

// The ray that this thread traces or shades. Like Vulkan's gl_WorldRayOriginEXT it is a global, so
// that traversal and light sampling need not carry it for the scenes that have no shader.
Sight current_sight = Sight(vec3(0.0), vec3(0.0, 0.0, -1.0), 0u);

#endif
