// Loads and stores paths, and only those of their fields that the scene has a use for.
#ifndef PATH_GLSL
#define PATH_GLSL

#include <shared/Path.glsl>
#include "lib/math.glsl"
#include "lib/shading/sight.glsl"

uniform usamplerBuffer paths;
layout(scalar) writeonly buffer NewPaths { Path new_paths[]; };

const uvec4 NO_SOLIDS = uvec4(NONE);

uint bounces_of(Path path) { return path.state & PATH_BOUNCES; }

bool has_state(Path path, uint bit) { return (path.state & bit) != 0u; }

// From the last bounce, whatever the path has gone straight through since.
Sight sight_of(Path path) {
    return Sight(path.origin_world - path.travelled * path.direction_world, path.direction_world, bounces_of(path));
}

Path load_path(uint index) {
    Path path = fetch_Path(paths, index);
    if (HAS_SINGLE_SIDED == 0) path.shell = NONE;
    if (HAS_TRANSMISSION == 0) path.travelled = 0.0;
    if (HAS_SOLIDS == 0) path.solids = NO_SOLIDS;
    return path;
}

void store_path(uint index, Path path) {
    new_paths[index].origin_world = path.origin_world;
    new_paths[index].slot = path.slot;
    new_paths[index].direction_world = path.direction_world;
    new_paths[index].throughput = path.throughput;
    new_paths[index].pdf_solid = path.pdf_solid;
    new_paths[index].state = path.state;
    new_paths[index].receiver_normal = path.receiver_normal;
    if (HAS_SINGLE_SIDED != 0) new_paths[index].shell = path.shell;
    if (HAS_TRANSMISSION != 0) new_paths[index].travelled = path.travelled;
    if (HAS_SOLIDS != 0) new_paths[index].solids = path.solids;
}

#endif
