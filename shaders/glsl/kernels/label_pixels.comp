// Finds the first surface on the ray through each pixel's centre. Nothing is averaged, so an id or a
// position is always that of one real surface.

#include <shared/Label.glsl>
#include "lib/geometry/traverse.glsl"
#include "lib/path/camera.glsl"

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform Push { uvec2 run; }; // The first pixel, and how many
layout(scalar) readonly buffer ViewBlock { View view; };
layout(scalar) writeonly buffer Labels { Label labels[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= run.y) return;
    uint pixel = run.x + index;
    Ray ray = camera_ray(view, vec2(pixel % view.size.x, pixel / view.size.x) + 0.5, vec2(0.0));
    current_sight = Sight(ray.origin, ray.direction, 0u);
    Visibility visibility = visibility_of(CAMERA_RAY, NONE, Sampler(0u, 0u));
    visibility.rounds_alpha = true;
    RayHit hit = closest_hit(view.root, ray, visibility);

    Label label = Label(vec3(0.0), 0.0, vec2(0.0), 0.0, 0.0);
    if (hit.triangle != NONE) {
        // The host turns the tables' numbers into ids.
        SurfacePoint point = hit_point(hit).point;
        label = Label(point.position, distance(point.position, ray.origin), point.uv,
                      float(placed_part(point.part).instance + 1u), float(point.material));
    }
    labels[index] = label;
}
