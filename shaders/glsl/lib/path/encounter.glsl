// What every kernel that works through the queue of hits does first.
#ifndef ENCOUNTER_GLSL
#define ENCOUNTER_GLSL

#include "lib/geometry/hit.glsl"
#include "lib/path/hits.glsl"
#include "lib/path/light_split.glsl"
#include "lib/path/solids.glsl"

// A hit as its path meets it.
struct Encounter {
    HitPoint hit;
    vec3 wo;
    float distance;
    bool from_behind;
    bool is_solid;
    Crossing crossing;
};

Encounter meet_surface(Path path, Hit record) {
    Encounter at;
    at.hit = hit_point(RayHit(record.triangle, record.first_part, record.weights, 0.0));
    at.wo = -path.direction_world;
    at.distance = distance(at.hit.point.position, path.origin_world);
    at.from_behind = dot(at.wo, at.hit.point.geometry_normal) < 0.0;
    at.is_solid = HAS_SOLIDS != 0 && (at.hit.flags & MATERIAL_SOLID) != 0u;
    at.crossing = cross_surface(path.solids, at.hit.point.part, at.is_solid, at.from_behind);
    return at;
}

// Loads this thread's path, and takes it as far as its hit.
Encounter meet_next_surface(out Path path) {
    Hit record = load_hit(own_entry());
    path = load_path(record.path);
    current_sight = sight_of(path);
    Encounter at = meet_surface(path, record);
    if (HAS_SOLIDS != 0) path.throughput *= transmittance_within(path.solids, at.distance);
    return at;
}

bool emits_toward_viewer(Encounter at) { return !at.from_behind || (at.hit.flags & MATERIAL_DOUBLE_SIDED) != 0u; }

// Shows an unlit surface as it is. Returns whether it is one.
bool add_unlit(Path path, Encounter at, Surface m) {
    if (HAS_UNLIT == 0 || (at.hit.flags & MATERIAL_UNLIT) == 0u) return false;
    add_found_light(path, path.throughput * m.base_color);
    if (wave.segment == 0u) results[path.slot].saw = SAW_UNLIT;
    return true;
}

// Goes on from the far side of the surface as if it were the same ray, MIS included.
void go_straight_on(inout Path path, Encounter at) {
    path.origin_world = ray_origin(at.hit, path.direction_world);
    path.travelled += at.distance;
    path.solids = at.crossing.beyond;
}

#endif
