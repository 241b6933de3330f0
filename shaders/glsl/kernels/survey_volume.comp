// Samples a volume's shader at a point in each eighth of each block, for the host to make grids of.

#include <shared/Survey.glsl>
#include <shared/SurveyBlock.glsl>
#include "lib/volumes/medium.glsl"

layout(local_size_x = 64) in;

layout(push_constant, scalar) uniform SurveyPush { Survey survey; };
layout(scalar) writeonly buffer SurveyBlocks { SurveyBlock survey_blocks[]; };

const int SAMPLES = 8;
// Shaders are not asked about the very faces, where they may well divide by zero.
const float INSET = 1e-5;

void main() {
    if (gl_GlobalInvocationID.x >= survey.block_count) return;
    PlacedVolume volume = placed_volume(survey.volume);
    mat4x3 cube_from_world = matrix_from_rows(volume.cube_from_world);
    mat3 world_from_cube = inverse(mat3(cube_from_world));
    uint index = survey.first_block + gl_GlobalInvocationID.x;
    uint across = 2u * volume.side + 1u;
    ivec3 block = ivec3(index % across, index / across % across, index / (across * across));

    SurveyBlock found = SurveyBlock(vec3(FAR_AWAY), vec3(0.0), vec3(FAR_AWAY), vec3(FAR_AWAY), vec3(0.0), 0.0);
    int nth = 0;
    do {
        // Jittered, since a sheet can lie between the planes of any lattice.
        ivec3 eighth = 2 * block - 1 + (ivec3(nth) >> ivec3(0, 1, 2) & 1);
        vec3 position_cube = clamp((vec3(eighth) + std_random(eighth)) / float(4u * volume.side), INSET, 1.0 - INSET);
        Medium m = medium_at(volume, world_from_cube * (position_cube - cube_from_world[3]), position_cube);
        found.least_density = min(found.least_density, m.density);
        found.most_density = max(found.most_density, m.density);
        found.least_absorption = min(found.least_absorption, m.density * (1.0 - m.albedo));
        found.least_emission = min(found.least_emission, m.emission);
        found.most_emission = max(found.most_emission, m.emission);
        found.mean_emission += mean_component(m.emission) / float(SAMPLES);
    } while (++nth < SAMPLES);
    survey_blocks[gl_GlobalInvocationID.x] = found;
}
