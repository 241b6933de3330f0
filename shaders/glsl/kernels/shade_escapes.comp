// Adds the environment to the paths that left the scene.

#include "lib/path/guides.glsl"
#include "lib/path/mis.glsl"
#include "lib/path/queues.glsl"

layout(scalar) readonly buffer Escapes { uint escapes[]; };

void main() {
    if (!has_entry(QUEUE_ESCAPES)) return;
    Path path = load_path(escapes[gl_GlobalInvocationID.x]);
    vec3 environment = environment_radiance(path.direction_world);
    note_escape(path, environment);
    vec3 radiance = path.throughput * environment;
    if (SAMPLES_ENVIRONMENT != 0 && has_rival(path)) {
        radiance *= mis_weight(path.pdf_solid, environment_pdf_solid(last_receiver(path), path.direction_world));
    }
    add_radiance(path.slot, radiance);
}
