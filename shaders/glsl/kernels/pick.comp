// Finds the surface that the camera sees at one point of the picture.

#include <shared/Queue.glsl>
#include "lib/geometry/traverse.glsl"
#include "lib/path/camera.glsl"

layout(local_size_x = GROUP_SIZE) in;

layout(scalar) readonly buffer Question { View view; };
layout(push_constant, scalar) uniform Push { vec2 raster; };
// The position's bits, and the placed part or NONE.
layout(scalar) writeonly buffer Answer { uvec4 answer[]; };

void main() {
    if (gl_GlobalInvocationID.x != 0u) return;
    Ray ray = camera_ray(view, raster, vec2(0.0));
    current_sight = Sight(ray.origin, ray.direction, 0u);
    Visibility visibility = visibility_of(CAMERA_RAY, NONE, Sampler(0u, 0u));
    RayHit hit = closest_hit(view.root, ray, visibility);
    uvec4 found = uvec4(NONE);
    if (hit.triangle != NONE) {
        SurfacePoint point = hit_point(hit).point;
        found = uvec4(floatBitsToUint(point.position), point.part);
    }
    answer[0] = found;
}
