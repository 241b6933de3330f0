// Traces the rays that leave the last bounce.

#include "lib/geometry/traverse.glsl"
#include "lib/path/path.glsl"
#include "lib/path/path_visibility.glsl"
#include "lib/path/route.glsl"
#include "lib/volumes/divert.glsl"

void main() {
    if (!has_entry(QUEUE_RAYS)) return;
    Path path = load_path(own_entry());
    current_sight = sight_of(path);
    Visibility visibility = path_visibility(BOUNCE_RAY, path.shell, path_sampler(path.slot));
    Ray ray = Ray(path.origin_world, 0.0, path.direction_world, FAR_AWAY);
    RayHit hit = closest_hit(view.root, ray, visibility);
    if (!divert_ray(own_entry(), ray, hit)) route(own_entry(), hit);
}
