// Loads and stores paths, and only those of their fields that the scene has a use for.
#ifndef PATH_GLSL
#define PATH_GLSL

#include <shared/Path.glsl>
#include "lib/math.glsl"
#include "lib/path/record.glsl"
#include "lib/shading/sight.glsl"

uniform usamplerBuffer paths;
layout(scalar) writeonly buffer NewPaths { uint64_t new_paths[]; };

// How much of a path is stored, in 64-bit words, and how far apart paths lie, in texels.
const uint PATH_WORDS = HAS_SOLIDS != 0 ? 10u : HAS_TRANSMISSION != 0 ? 8u : 7u;
const uint PATH_TEXELS = (PATH_WORDS + 1u) / 2u;

const uvec4 NO_SOLIDS = uvec4(NONE);

uint bounces_of(Path path) { return path.state & PATH_BOUNCES; }

bool has_state(Path path, uint bit) { return (path.state & bit) != 0u; }

// From the last bounce, whatever the path has gone straight through since.
Sight sight_of(Path path) {
    return Sight(path.origin_world - path.travelled * path.direction_world, path.direction_world, bounces_of(path));
}

Path load_path(uint index) {
    Path path = fetch_Path_at(paths, index * PATH_TEXELS);
    if (HAS_SINGLE_SIDED == 0) path.shell = NONE;
    if (HAS_TRANSMISSION == 0) path.travelled = 0.0;
    if (HAS_SOLIDS == 0) path.solids = NO_SOLIDS;
    return path;
}

void store_path(uint index, Path path) { STORE_RECORD(new_paths, index, words_of_Path(path), PATH_WORDS) }

#endif
