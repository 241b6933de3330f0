// Cuts a span into stretches, along each of which the volumes' grids expect the same.
#ifndef VOLUMES_STRETCH_GLSL
#define VOLUMES_STRETCH_GLSL

#include "lib/volumes/span.glsl"

// Collisions in one crossing of a volume where its grid expects none. Any number above 0 finds, in
// the mean, all that the survey missed.
const float SPOT_CHECKS = 0.125;
// The most collisions in one crossing for a ray that has had too many already.
const float HURRIED_COLLISIONS = 2048.0;
// In cells. Takes a point on a cell's face into the next cell, and so is the least step.
const float CELL_NUDGE = 1.0 / 1024.0;

// What a grid expects, all per metre.
struct Expectation {
    float rate;    // Of tentative collisions
    vec3 loss;     // Extinction that is integrated in closed form
    vec3 emission; // Likewise
};

struct Stretch {
    float end;          // From the span's start
    Expectation total;
    // One of the volumes, drawn by its share of the rate. A collision here is with that one.
    uint volume;
    Expectation own;
    vec3 origin_cube;
    vec3 direction_cube;
    bool is_spot_check; // Its grid expects no collision
    bool is_hurried;    // Its grid asks for more collisions than it gets
};

// What a ray looks for, and how.
struct Outlook {
    uint grid; // GRID_EXTINCTION or GRID_ABSORPTION
    bool sees_emission;
    bool hurries;
};

float rate_of(VolumeCell cell) { return uintBitsToFloat(cell.rate_and_reach & ~CELL_REACH); }

// The cell at `along`. Lowers `end` to where the ray leaves the cells that equal it.
Expectation read_grids(Passage passage, Outlook outlook, float along, inout float end) {
    vec3 ahead = step(0.0, passage.inverse_direction);
    vec3 position = passage.origin * passage.side + along * (passage.direction * passage.side);
    vec3 corner = floor(position + (2.0 * ahead - 1.0) * CELL_NUDGE);
    vec3 nearest = clamp(corner, 0.0, passage.side - 1.0);
    uint cells = uint(int(passage.side * passage.side * passage.side));
    uint index = passage.first_cell + uint(int((nearest.z * passage.side + nearest.y) * passage.side + nearest.x));

    VolumeCell cell = fetch_VolumeCell(volume_cells, index + outlook.grid * cells);
    Expectation expected = Expectation(rate_of(cell), cell.base, vec3(0.0));
    uint reach = cell.rate_and_reach & CELL_REACH;
    if (outlook.sees_emission && passage.glows) {
        cell = fetch_VolumeCell(volume_cells, index + GRID_EMISSION * cells);
        expected = Expectation(max(expected.rate, rate_of(cell)), expected.loss, cell.base);
        reach = min(reach, cell.rate_and_reach & CELL_REACH);
    }
    vec3 to_faces = corner + ahead + (2.0 * ahead - 1.0) * float(int(reach)) - position;
    end = min(end, along + min_component(to_faces * (passage.inverse_direction / passage.side)));
    return expected;
}

// The stretch that starts `along` a span that is in some volume. `u` draws its volume.
Stretch stretch_at(Span span, Outlook outlook, float along, float u) {
    const Expectation NOTHING = Expectation(0.0, vec3(0.0), vec3(0.0));
    Stretch stretch = Stretch(FAR_AWAY, NOTHING, 0u, NOTHING, vec3(0.0), vec3(0.0), true, false);
    OVER_PASSAGES for (uint i = 0u; i < VOLUME_OVERLAP; i++) {
        if (i > 0u && i >= span.count) break;
        Passage passage = span.passages[i];
        Expectation own = read_grids(passage, outlook, along, stretch.end);
        float crossings_per_metre = max_component(abs(passage.direction));
        float least = SPOT_CHECKS * crossings_per_metre;
        float most = outlook.hurries ? HURRIED_COLLISIONS * crossings_per_metre : FAR_AWAY;
        float wanted = own.rate;
        own.rate = clamp(wanted, least, most);

        Expectation total = Expectation(stretch.total.rate + own.rate, stretch.total.loss + own.loss,
                                        stretch.total.emission + own.emission);
        stretch.total = total;
        float share = own.rate / total.rate;
        if (i == 0u || u < share) {
            stretch = Stretch(stretch.end, total, passage.volume, own, passage.origin, passage.direction,
                              wanted <= least, wanted > most);
            u = i == 0u ? u : u / share;
        } else {
            u = (u - share) / (1.0 - share);
        }
    }
    return stretch;
}

#endif
