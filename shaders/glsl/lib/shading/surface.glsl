// A material at one point, as its shader's surface() and light() leave it.
#ifndef SHADING_SURFACE_GLSL
#define SHADING_SURFACE_GLSL

#include "lib/material/material.glsl"
#include "lib/shading/light.glsl"
#include "lib/shading/sight.glsl"
#if HAS_SURFACE_SHADERS || HAS_LIGHT_SHADERS
#include "lib/shading/harmless.glsl"
#include "lib/shading/state.glsl"
#include "user/stages.glsl"
#endif

#if HAS_SURFACE_SHADERS
// The host defines SETS_field as whether any shader may set it; no other field costs a check.
#define TAKE(field, least, most) \
    if (SETS_##field != 0) m.field = harmless(shaded.field, m.field, least, most, faulty)
#define TAKE_DIRECTION(field) \
    if (SETS_##field != 0) m.field = harmless_direction(shaded.field, m.field, faulty)

// Takes over the shader's values, brought into range. Returns whether any was out of it.
bool take_shaded(inout Surface m, Surface shaded) {
    const float LARGEST_IOR = 1e5;
    bool faulty = false;
    TAKE(base_color, 0.0, 1.0);
    TAKE(metallic, 0.0, 1.0);
    TAKE(roughness, 0.0, 1.0);
    TAKE_DIRECTION(normal);
    TAKE(emission, 0.0, LARGEST_AMOUNT);
    TAKE(occlusion, 0.0, 1.0);
    TAKE(ior, 1.0, LARGEST_IOR);
    TAKE(specular, 0.0, 1.0);
    TAKE(specular_color, 0.0, LARGEST_AMOUNT);
    TAKE(transmission, 0.0, 1.0);
    TAKE(thickness, 0.0, LARGEST_AMOUNT);
    TAKE(dispersion, 0.0, LARGEST_AMOUNT);
    TAKE(diffuse_transmission, 0.0, 1.0);
    TAKE(diffuse_transmission_color, 0.0, 1.0);
    TAKE(clearcoat, 0.0, 1.0);
    TAKE(clearcoat_roughness, 0.0, 1.0);
    TAKE_DIRECTION(clearcoat_normal);
    TAKE(sheen_color, 0.0, 1.0);
    TAKE(sheen_roughness, 0.0, 1.0);
    TAKE(anisotropy, 0.0, 1.0);
    TAKE_DIRECTION(anisotropy_direction);
    TAKE(iridescence, 0.0, 1.0);
    TAKE(iridescence_ior, 1.0, LARGEST_IOR);
    TAKE(iridescence_thickness, 0.0, LARGEST_AMOUNT);
    return faulty;
}

#undef TAKE
#undef TAKE_DIRECTION
#endif

// `faulty` is apart so that a caller which wants one field need not compute all to check them.
Surface shaded_surface(SurfacePoint point, bool from_behind, Sight sight, out bool faulty) {
#if SHADERS_READ_OCCLUSION || LIGHTS_CLASSICALLY || SHOWS_STATE
    Surface m = material_surface_with(point, from_behind, ~0u);
#else
    Surface m = material_surface(point, from_behind);
#endif
    faulty = false;
#if HAS_SURFACE_SHADERS
    Surface shaded = m;
    run_surface(shader_use_at(point), state_at(point, sight), shaded);
    faulty = take_shaded(m, shaded);
    vec3 front = from_behind ? -point.normal : point.normal;
    if (SETS_normal != 0) m.normal *= sign_not_zero(dot(m.normal, front));
    if (SETS_clearcoat_normal != 0) m.clearcoat_normal *= sign_not_zero(dot(m.clearcoat_normal, front));
#endif
#if HAS_LIGHT_SHADERS && HAS_EMISSION
    if (has_light_stage(shader_use_at(point))) {
        m.emission = shaded_intensity(shader_use_at(point), m.emission, placement_at(point), sight.origin,
                                      -sight.direction, distance(sight.origin, point.position));
    }
#endif
    return m;
}

// A mesh whose shader may set a thickness is flagged as solid, but is a thin wall where that is 0.
bool is_shaded_thin(Surface m) {
#if HAS_SURFACE_SHADERS
    return SETS_thickness != 0 && m.thickness == 0.0;
#else
    return false;
#endif
}

// As the ray that this thread traces sees it.
Surface shaded_surface(SurfacePoint point, bool from_behind) {
    bool faulty;
    Surface m = shaded_surface(point, from_behind, current_sight, faulty);
#if HAS_SURFACE_SHADERS
    if (faulty) report_fault(shader_use_at(point));
#endif
    return m;
}

#endif
