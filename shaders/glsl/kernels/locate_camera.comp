// Finds the solids that the camera is in: those that a ray from it leaves without having entered.

#include "lib/geometry/traverse.glsl"
#include "lib/path/path.glsl"
#include "lib/path/solids.glsl"
#include "lib/path/wave.glsl"

layout(scalar) writeonly buffer CameraSolids { uvec4 camera_solids[]; };

const uint MOST_SURFACES = 256u;
// Far apart, and along no axis or diagonal, where edges of meshes tend to lie.
const uint PROBES = 4u;
const vec3 PROBE_DIRECTIONS[PROBES] = vec3[](vec3(0.53, 0.61, 0.59), vec3(0.62, -0.55, -0.56),
                                             vec3(-0.57, 0.52, -0.64), vec3(-0.6, -0.63, 0.49));

uvec4 solids_left_along(Ray ray) {
    Visibility visibility = visibility_of(SOLID_RAY, NONE, Sampler(0u, 0u));
    uvec4 entered = NO_SOLIDS, left = NO_SOLIDS;
    uint left_count = 0u;
    for (uint surfaces = 0u; surfaces < MOST_SURFACES && left_count < 4u; surfaces++) {
        RayHit hit = closest_hit(view.root, ray, visibility);
        if (hit.triangle == NONE) break;
        SurfacePoint point = hit_point(hit).point;
        bool from_behind = dot(ray.direction, point.geometry_normal) > 0.0;
        uvec4 beyond = cross_surface(entered, point.part, true, from_behind).beyond;
        if (from_behind && beyond == entered) left[left_count++] = point.part;
        entered = beyond;
        ray.t_min = hit.t;
    }
    return left;
}

void main() {
    if (gl_GlobalInvocationID.x != 0u) return;
    vec3 eye = matrix_from_rows(view.world_from_camera)[3];
    // The back of an open mesh is met in some directions only, so the fewest solids found count.
    uvec4 fewest = NO_SOLIDS;
    float fewest_count = 5.0;
    for (uint probe = 0u; probe < PROBES; probe++) {
        uvec4 left = solids_left_along(Ray(eye, 0.0, PROBE_DIRECTIONS[probe], FAR_AWAY));
        float count = dot(vec4(notEqual(left, NO_SOLIDS)), vec4(1.0));
        if (count < fewest_count) {
            fewest = left;
            fewest_count = count;
        }
    }
    camera_solids[0] = fewest;
}
