// Adds the environment to the paths that left the scene, or shows them the backdrop in its place.

#include "lib/path/backdrop.glsl"
#include "lib/path/guides.glsl"
#include "lib/path/light_split.glsl"
#include "lib/path/mis.glsl"
#include "lib/path/queues.glsl"

layout(scalar) readonly buffer Escapes { uint escapes[]; };

void main() {
    if (!has_entry(QUEUE_ESCAPES)) return;
    Path path = load_path(escapes[own_entry()]);
    bool sees_matte = HAS_MATTE != 0 && sees_backdrop(path);
    vec3 environment = HAS_ENVIRONMENT == 0 || sees_matte ? vec3(0.0) : environment_radiance(path.direction_world);
    note_escape(path, environment);
    if (sees_ground(path)) return;
    if (sees_matte) show_matte(path.slot, matte_throughput(path));

    vec3 radiance = path.throughput * environment;
    if (SAMPLES_ENVIRONMENT != 0 && has_rival(path)) {
        radiance *= mis_weight(path.pdf_solid, environment_pdf_solid(last_receiver(path), path.direction_world));
    }
    add_found_light(path, radiance);
    note_ambient(path.slot, radiance);
}
