// From a pixel to a ray.
#ifndef CAMERA_GLSL
#define CAMERA_GLSL

#include <shared/View.glsl>
#include "lib/geometry/tables.glsl"

const float GAUSSIAN_SIGMA = 0.5;
const float GAUSSIAN_RADIUS = 1.5;
const float BLACKMAN_HARRIS_WIDTH = 3.0;

// Inverts the integral of Harris's four-term window (1978) by Newton's method, which converges from
// the middle without overshooting. Returns offsets from -0.5 to 0.5.
vec2 sample_blackman_harris(vec2 u) {
    const vec3 TERMS = vec3(0.48829, 0.14128, 0.01168) / 0.35875;
    vec2 angle = vec2(0.0);
    [[unroll]] for (int iteration = 0; iteration < 5; iteration++) {
        vec2 s = sin(angle), c = cos(angle);
        vec2 window = 1.0 + TERMS.x * c + TERMS.y * (2.0 * c * c - 1.0) + TERMS.z * c * (4.0 * c * c - 3.0);
        vec2 integral = angle + s * (TERMS.x + TERMS.y * c + TERMS.z * (1.0 - 4.0 / 3.0 * s * s));
        angle -= (integral - TAU * (u - 0.5)) / window;
    }
    return angle / TAU;
}

// An offset from a pixel's centre, distributed as the filter. Every sample then has the same weight
// and belongs to one pixel, so neighbours share no noise.
vec2 sample_pixel_filter(uint pixel_filter, vec2 u) {
    if (pixel_filter == FILTER_BLACKMAN_HARRIS) return BLACKMAN_HARRIS_WIDTH * sample_blackman_harris(u);
    if (pixel_filter == FILTER_GAUSSIAN) {
        const float INSIDE = 1.0 - exp(-0.5 * GAUSSIAN_RADIUS * GAUSSIAN_RADIUS / (GAUSSIAN_SIGMA * GAUSSIAN_SIGMA));
        float radius = GAUSSIAN_SIGMA * safe_sqrt(-2.0 * log(1.0 - INSIDE * u.x));
        return radius * vec2(cos(TAU * u.y), sin(TAU * u.y));
    }
    return pixel_filter == FILTER_CENTRE ? vec2(0.0) : u - 0.5;
}

// `raster` is in pixels from the image's top left corner.
Ray camera_ray(View view, vec2 raster, vec2 u_lens) {
    vec2 on_plane = (raster / vec2(view.size) * 2.0 - 1.0) * view.half_extent * vec2(1.0, -1.0);
    bool parallel = view.orthographic != 0u;
    vec3 origin_camera = vec3(parallel ? on_plane : vec2(0.0), 0.0);
    vec3 direction_camera = vec3(parallel ? vec2(0.0) : on_plane, -1.0);
    if (view.aperture_radius > 0.0) {
        vec2 on_lens = view.aperture_radius * sqrt(u_lens.x) * vec2(cos(TAU * u_lens.y), sin(TAU * u_lens.y));
        origin_camera.xy += on_lens;
        direction_camera.xy -= on_lens / view.focus_distance;
    }
    float metres_per_depth = length(direction_camera);
    mat4x3 world_from_camera = matrix_from_rows(view.world_from_camera);
    return Ray(world_from_camera * vec4(origin_camera, 1.0), view.near * metres_per_depth,
               mat3(world_from_camera) * (direction_camera / metres_per_depth), view.far * metres_per_depth);
}

#endif
