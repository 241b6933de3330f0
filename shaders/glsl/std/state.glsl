// What each stage is given. The engine fills these in, and the compiler drops the work behind
// every field that no shader reads. Positions are in the scene's own coordinates, in metres.
#ifndef STD_STATE_GLSL
#define STD_STATE_GLSL

// Surface's file asks for this flag, which a kernel that knows no materials lacks.
#ifndef HAS_CLEARCOAT
#define HAS_CLEARCOAT 1
#endif
#include "lib/material/surface.glsl"

const int UV_SETS = 4;

// What the transform_ functions need. Shaders call those, and need not look in here.
struct Spaces {
    mat4x3 world_from_object; // Of the instance, the light or the volume
    mat4x3 world_from_camera; // The camera looks down -Z, with +Y up
    vec2 raster_center;       // Where the camera's axis meets the picture, in pixels
    vec2 raster_scale;        // Pixels per unit of x and y, one metre away; y is negative
    bool orthographic;        // Then raster_scale holds at every depth
};

// A point on a surface, for opacity(), surface() and illuminate(). All is in world space.
struct State {
    vec3 position;
    vec3 normal;           // Interpolated, on the viewer's side
    vec3 geometry_normal;  // Of the triangle, on the viewer's side
    vec3 tangent;          // Toward growing u
    vec3 bitangent;        // Up in a normal map
    vec3 origin;           // Of the ray
    vec3 direction;        // Of the ray: a unit vector toward the surface
    float distance;        // From origin to position
    float dot_nd;          // dot(normal, direction): -1 head-on, 0 at the silhouette
    vec2 uv[UV_SETS];      // A set that the mesh lacks reads as set 0
    vec4 vertex_color;     // White if the mesh has none
    float time;            // In seconds
    int depth;             // Bounces so far
    int instance;          // Tells the copies of a mesh apart
    vec3 ambient_radiance; // For illuminate(): the environment's cosine-weighted mean
    Spaces spaces;
};

// A vertex in object space, for displace().
struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    float time;
};

// One unshadowed light, for illuminate().
struct LightSample {
    vec3 direction;   // A unit vector toward the light
    vec3 illuminance; // In lux, on a surface that faces the light
};

// A point that a light shines on, for light().
struct LightState {
    vec3 position;  // Of the lit point, in world space
    vec3 direction; // A unit vector toward it, in LIGHT space, where a spot shines down -Z
    float distance;
    float time;
    Spaces spaces;
};

// A point inside a volume, for volume().
struct VolumeState {
    vec3 position; // In world space
    vec3 local;    // In OBJECT space, which moves with the volume
    vec3 uvw;      // From 0 to 1 across the volume's box, or across the bounds of its mesh
    vec3 size;     // Of that box, in metres
    float time;
    Spaces spaces;
};

// What fills a volume at one point.
struct Medium {
    vec3 density;     // Extinction per metre
    vec3 albedo;      // The share of that which scatters
    vec3 emission;    // Radiance added per metre
    float anisotropy; // Henyey-Greenstein: -1 scatters back, 0 evenly, 1 forward
};

// A pixel before tone mapping, for imager(). Only changes to color and alpha are kept.
struct Pixel {
    vec3 color;  // Linear radiance
    float alpha;
    ivec2 coord; // From the top left
    ivec2 size;  // Of the picture
    vec2 uv;     // The pixel's centre, from 0 to 1 across and down the picture
    float time;
    vec3 albedo; // Of what the camera sees, as are normal and depth
    vec3 normal; // In world space
    float depth; // In metres
};

// Any pixel as it was before this imager; outside the picture, the nearest one.
// Only imager() may call it, and the kernel that runs imagers defines it.
Pixel pixel_at(ivec2 coord);

// The colour around `uv` as it was before this imager, under a bell whose standard deviation is
// about `radius` times the picture's height. Every radius costs the same. Only imager() may call it.
vec3 blurred_color(vec2 uv, float radius);

#endif
