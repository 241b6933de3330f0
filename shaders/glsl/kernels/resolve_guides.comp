// Adds what the wave's paths saw to the film's guides, and empties their slots for the next wave.

#include <shared/GuidePixel.glsl>
#include <shared/GuideSample.glsl>
#include "lib/path/wave.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer GuideEntry { GuidePixel sums; };

uniform usamplerBuffer finished_paths;
uniform usamplerBuffer seen;
layout(scalar) writeonly buffer GuideSamples { GuideSample guide_samples[]; };

const uint64_t GUIDE_PIXEL_BYTES = 64;
// A guide that did not reach its end counts only in a pixel that has no other.
const float LEAST_WEIGHT = 1e-6;

float weight_of(GuideSample guide, PathResult result) {
    if ((guide.state & (GUIDE_LANDED | GUIDE_ESCAPED)) != 0u) return max(guide.weight, LEAST_WEIGHT);
    // No kernel sees a ray leave a scene that has no environment.
    return result.saw == SAW_BACKDROP ? 1.0 : LEAST_WEIGHT;
}

void add_sample(inout GuidePixel sums, GuideSample guide, PathResult result) {
    float weight = weight_of(guide, result);
    bool is_sound = is_finite(result.radiance) && is_finite(guide.direct + guide.albedo + guide.normal_world);
    if (!is_sound) return;
    sums.weight += weight;
    sums.albedo += weight * guide.albedo;
    sums.normal_world += weight * guide.normal_world;
    sums.depth += weight * guide.depth;
    sums.direct += weight * guide.direct;
    sums.surface_weight += (guide.state & GUIDE_SURFACES) != 0u ? weight : 0.0;
    sums.escaped_albedo += (guide.state & GUIDE_ESCAPED) != 0u ? weight * luminance(guide.albedo) : 0.0;
    sums.albedo_squared += weight * square(luminance(guide.albedo));
    sums.direct_squared += weight * square(luminance(guide.direct));
    sums.scattered_squared += square(luminance(result.radiance - weight * guide.direct));
}

void main() {
    uvec2 pixel = wave_pixel(gl_GlobalInvocationID.x);
    if (gl_GlobalInvocationID.x >= wave.pixel_count || any(greaterThanEqual(pixel, view.size))) return;

    GuideEntry entry = GuideEntry(wave.guides + GUIDE_PIXEL_BYTES * (pixel.y * view.size.x + pixel.x));
    GuidePixel sums = entry.sums;
    // One by one and in order, as for the film.
    uint slot = gl_GlobalInvocationID.x << wave.log2_samples;
    uint end = slot + (1u << wave.log2_samples);
    do {
        GuideSample guide = fetch_GuideSample(seen, slot);
        // Only the state is emptied, so the rest may be an earlier path's.
        if ((guide.state & ~GUIDE_LOST) == 0u) guide = GuideSample(vec3(0.0), 0.0, vec3(0.0), 0u, vec3(0.0), 0.0);
        add_sample(sums, guide, fetch_PathResult(finished_paths, slot));
        guide_samples[slot].state = 0u;
    } while (++slot < end);
    entry.sums = sums;
}
