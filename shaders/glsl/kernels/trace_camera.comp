// Starts a path in every slot of the wave, and traces its first ray.

#include "lib/geometry/traverse.glsl"
#include "lib/path/camera.glsl"
#include "lib/path/path.glsl"
#include "lib/path/route.glsl"
#include "lib/volumes/divert.glsl"

layout(scalar) readonly buffer CameraSolids { uvec4 camera_solids[]; };

// A surface modelled as two faces back to back is no shell.
const float LEAST_SHELL_GAP = 1e-4;

void main() {
    uint slot = own_slot();
    if (slot >> wave.log2_samples >= wave.pixel_count) return;

    uvec2 pixel = wave_pixel(slot >> wave.log2_samples);
    Sampler random = path_sampler(slot);
    vec2 raster = vec2(pixel) + 0.5 + sample_pixel_filter(view.pixel_filter, sample_2d(random, DECIDE_PIXEL));
    Ray ray = camera_ray(view, raster, sample_2d(random, DECIDE_LENS));
    current_sight = Sight(ray.origin, ray.direction, 0u);
    Visibility visibility = visibility_of(CAMERA_RAY, NONE, random);
    RayHit hit = closest_hit(view.root, ray, visibility);

    Path path;
    path.origin_world = ray.origin;
    path.slot = slot;
    path.direction_world = ray.direction;
    path.shell = visibility.t_shell < hit.t * (1.0 - LEAST_SHELL_GAP) ? visibility.shell : NONE;
    path.throughput = vec3(1.0);
    path.pdf_solid = 0.0;
    path.state = 0u;
    path.receiver_normal = 0u;
    path.travelled = 0.0;
    path.solids = HAS_SOLIDS != 0 ? camera_solids[0] : NO_SOLIDS;
    store_path(own_entry(), path);
    results[slot] = PathResult(vec3(0.0), hit.triangle == NONE ? SAW_BACKDROP : SAW_LIT);
    if (!divert_ray(own_entry(), ray, hit)) route(own_entry(), hit);
}
