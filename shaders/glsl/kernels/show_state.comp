// Stands in for shade_surfaces to draw one piece of each hit's state as a colour.

#include <shared/StateView.glsl>
#include "lib/path/encounter.glsl"
#include "lib/path/surface_guides.glsl"
#include "lib/shading/state.glsl"
#include "lib/shading/surface.glsl"

layout(scalar) readonly buffer StateViewBlock { StateView state_view; };

// As in a normal map.
vec3 direction_color(vec3 direction) { return 0.5 + 0.5 * direction; }

// Neighbouring numbers get far-apart hues, by the golden ratio.
vec3 number_color(uint number) {
    float hue = unit_float(number * 0x9e3779b9u);
    return 0.55 + 0.4 * cos(TAU * (hue - vec3(0.0, 1.0, 2.0) / 3.0));
}

vec3 state_color(Encounter at, State s, Surface m) {
    SurfacePoint point = at.hit.point;
    switch (state_view.shown) {
    case SHOW_POSITION: return clamp((point.position - state_view.lowest) / state_view.extent, 0.0, 1.0);
    case SHOW_NORMAL: return direction_color(m.normal);
    case SHOW_GEOMETRY_NORMAL: return direction_color(s.geometry_normal);
    case SHOW_TANGENT: return direction_color(s.tangent);
    case SHOW_BITANGENT: return direction_color(s.bitangent);
    case SHOW_UV: return vec3(fract(s.uv[0]), 0.0);
    case SHOW_FACING: return vec3(abs(s.dot_nd)) * (at.from_behind ? vec3(1.0, 0.0, 0.0) : vec3(1.0));
    case SHOW_ALBEDO: return m.base_color;
    case SHOW_ROUGHNESS: return vec3(m.roughness);
    case SHOW_METALLIC: return vec3(m.metallic);
    case SHOW_OCCLUSION: return vec3(m.occlusion);
    case SHOW_EMISSION: return m.emission;
    case SHOW_VERTEX_COLOR: return s.vertex_color.rgb;
    case SHOW_DEPTH: return vec3(min(s.distance / state_view.farthest, 1.0));
    case SHOW_INSTANCE: return number_color(s.instance);
    case SHOW_MATERIAL: return number_color(point.material);
    default: return number_color(hash(point.part, point.triangle));
    }
}

void main() {
    if (!has_entry(QUEUE_HITS)) return;
    Path path;
    Encounter at = meet_next_surface(path);
    Surface m = shaded_surface(at.hit.point, at.from_behind);
    note_surface(path, at, m, false);
    add_radiance(path.slot, state_color(at, state_at(at.hit.point, current_sight), m));
    results[path.slot].saw = SAW_UNLIT;
}
