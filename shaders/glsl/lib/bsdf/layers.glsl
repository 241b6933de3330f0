// Stacks a Surface's layers into weighted lobes, for one viewing direction. From the top: clear
// coat, sheen, specular reflection, then transmission and diffuse scattering side by side.
// Each layer passes on what its directional albedo leaves, so a white stack stays white.
#ifndef LAYERS_GLSL
#define LAYERS_GLSL

#include "lib/bsdf/glass.glsl"
#include "lib/bsdf/iridescence.glsl"
#include "lib/bsdf/shading_normal.glsl"
#include "lib/bsdf/sheen.glsl"
#include "lib/bsdf/specular.glsl"
#include "lib/material/surface.glsl"

const uint LOBE_DIFFUSE = 0u;
const uint LOBE_SPECULAR = 1u;
const uint LOBE_CLEARCOAT = 2u;
const uint LOBE_SHEEN = 3u;
const uint LOBE_DIFFUSE_TRANSMISSION = 4u;
const uint LOBE_TRANSMISSION = 5u; // Through a thin wall, or into smooth glass
const uint LOBE_ROUGH_GLASS = 6u;  // Reflects or refracts, as each facet decides
const uint LOBE_COUNT = 7u;

// A bit for each lobe that the scene has. Code under `has_lobe` of any other is compiled out.
const uint SCENE_LOBES = 1u << LOBE_DIFFUSE
                       | uint(HAS_SPECULAR) << LOBE_SPECULAR
                       | uint(HAS_CLEARCOAT) << LOBE_CLEARCOAT
                       | uint(HAS_SHEEN) << LOBE_SHEEN
                       | uint(HAS_DIFFUSE_TRANSMISSION) << LOBE_DIFFUSE_TRANSMISSION
                       | uint(HAS_SPECULAR_TRANSMISSION) << LOBE_TRANSMISSION
                       | uint(HAS_ROUGH_SOLIDS) << LOBE_ROUGH_GLASS;

bool has_lobe(uint lobe) { return (SCENE_LOBES >> lobe & 1u) != 0u; }

// Where a microfacet lobe stands, and how wide it is.
struct Facets {
    mat3 world_from_shading;
    vec3 wo; // In the shading frame
    vec2 alpha;
};

struct Bsdf {
    vec3 geometry_normal;
    vec3 smooth_normal;
    vec3 diffuse_normal;
    vec3 albedo[LOBE_COUNT]; // What each lobe returns. It is the weight of a delta.
    float pmf[LOBE_COUNT];
    Facets clearcoat;
    Reflectance clearcoat_reflectance;
    vec3 sheen_tint;
    float sheen_alpha;
    Facets base;
    Reflectance reflectance;
    bool refracts; // Transmission is by `glass`, not by a thin wall
    Glass glass;
    vec2 wall_alpha;
    vec3 wall_tint;
};

// Keeps lobes finite where wo lies in the shading plane.
const float MIN_VIEW_COSINE = 1e-4;

// Keeps f0 below 1, which glass_split() needs.
const float MAX_ETA = 1e5;

// KHR_materials_anisotropy.
vec2 ggx_alpha(float roughness, float anisotropy) {
    float alpha = square(roughness);
    if (HAS_ANISOTROPY == 0) return vec2(max(alpha, SMOOTH_ALPHA));
    return max(vec2(mix(alpha, 1.0, square(anisotropy)), alpha), SMOOTH_ALPHA);
}

Facets facets_in(mat3 world_from_shading, vec3 wo_world, vec2 alpha) {
    vec3 wo = wo_world * world_from_shading;
    return Facets(world_from_shading, vec3(wo.xy, max(wo.z, MIN_VIEW_COSINE)), alpha);
}

GgxAlbedo facets_albedo(Facets facets, float roughness, float anisotropy) {
    if (ggx_is_smooth(facets.alpha)) return mirror_albedo(facets.wo.z);
    if (HAS_ANISOTROPY != 0 && anisotropy > 0.0) {
        return anisotropic_ggx_albedo(facets.wo, roughness, anisotropy);
    }
    return ggx_albedo(facets.wo.z, roughness);
}

// KHR_materials_ior and KHR_materials_specular. Schlick's curve would shine at grazing angles
// even where there is no interface, so it fades out over the last 5% of eta.
Reflectance dielectric_reflectance(Surface m, float eta) {
    float f90 = min(20.0 * abs(eta - 1.0), 1.0);
    return Reflectance(min(f0_from_eta(eta) * m.specular_color, 1.0) * m.specular,
                       vec3(f90 * m.specular));
}

// The film is evaluated once, at the viewing angle, and stands in for Fresnel on every facet.
// Unlike a film on each facet, that has a known albedo.
Reflectance under_film(Reflectance bare, ThinFilm film, float iridescence) {
    vec3 reflected = thin_film_reflectance(film, bare.f0);
    return Reflectance(mix(bare.f0, reflected, iridescence), mix(bare.f90, reflected, iridescence));
}

// Each add_ function takes the share of light that reaches its layer, and returns what gets past.
float add_clearcoat(inout Bsdf b, Surface m, vec3 wo) {
    vec3 normal = lifted_above(b.geometry_normal, m.clearcoat_normal, MIN_ELEVATION);
    b.clearcoat = facets_in(basis_around(bent_for_reflection(normal, wo, b.geometry_normal)), wo,
                            ggx_alpha(m.clearcoat_roughness, 0.0));
    GgxAlbedo albedo = facets_albedo(b.clearcoat, m.clearcoat_roughness, 0.0);
    Reflectance coat = with_multiple_scattering(CLEARCOAT_REFLECTANCE, albedo);
    b.clearcoat_reflectance = Reflectance(coat.f0 * m.clearcoat, coat.f90 * m.clearcoat);
    b.albedo[LOBE_CLEARCOAT] = specular_albedo(b.clearcoat_reflectance, albedo);
    return max(1.0 - b.albedo[LOBE_CLEARCOAT].x, 0.0);
}

float add_sheen(inout Bsdf b, Surface m, float reaching) {
    float roughness = max(m.sheen_roughness, MIN_SHEEN_ROUGHNESS);
    // The fit returns more than it receives at grazing angles.
    float albedo = sheen_albedo(b.base.wo.z, roughness);
    b.sheen_alpha = square(roughness);
    b.sheen_tint = reaching * m.sheen_color / max(albedo, 1.0);
    b.albedo[LOBE_SHEEN] = b.sheen_tint * albedo;
    return max(reaching - max_component(b.albedo[LOBE_SHEEN]), 0.0);
}

// Adds to the specular lobe, and returns the share of `weight` that it does not reflect.
float add_reflection(inout Bsdf b, Reflectance single, GgxAlbedo albedo, float weight) {
    Reflectance reflectance = with_multiple_scattering(single, albedo);
    vec3 reflected = specular_albedo(reflectance, albedo);
    b.reflectance.f0 += weight * reflectance.f0;
    b.reflectance.f90 += weight * reflectance.f90;
    b.albedo[LOBE_SPECULAR] += weight * reflected;
    return weight * max(1.0 - max_component(reflected), 0.0);
}

void add_glass(inout Bsdf b, Glass glass) {
    GlassSplit split = glass_split(glass, b.base.wo.z);
    b.glass = glass;
    if (has_lobe(LOBE_ROUGH_GLASS) && !ggx_is_smooth(b.base.alpha)) {
        // An estimate will do, but it must not be 0: other facets reflect where this one does not.
        const float LEAST_ESTIMATE = 0.04;
        vec3 estimate = split.reflected + split.refracted;
        b.albedo[LOBE_ROUGH_GLASS] = max(estimate, LEAST_ESTIMATE * glass.weight);
    } else {
        b.albedo[LOBE_SPECULAR] += split.reflected;
        b.albedo[LOBE_TRANSMISSION] = split.refracted;
    }
}

// A wall blurs by refracting, so the blur fades as eta nears 1. From 1.5 it is the extension's.
float thin_wall_blur(float eta) {
    return is_index_matched(eta) ? 0.0 : min(2.0 * abs(eta - 1.0), 1.0);
}

// KHR_materials_transmission without a volume: the specular lobe, mirrored to the far side.
void add_thin_wall(inout Bsdf b, Surface m, float eta, float weight) {
    float blur = HAS_ROUGH_THIN_WALLS != 0 ? thin_wall_blur(eta) : 0.0;
    float roughness = m.roughness * sqrt(blur);
    float anisotropy = m.anisotropy * sqrt(blur);
    Facets wall = b.base;
    wall.alpha = ggx_alpha(roughness, anisotropy);
    b.wall_alpha = wall.alpha;
    b.albedo[LOBE_TRANSMISSION] = weight * m.base_color;
    b.wall_tint = weight * m.base_color / facets_albedo(wall, roughness, anisotropy).total;
}

// The metal and the dielectric. Returns the share that is left to scatter diffusely.
float add_base(inout Bsdf b, Surface m, float eta, float reaching) {
    Reflectance metal = Reflectance(m.base_color, vec3(1.0));
    Reflectance dielectric = dielectric_reflectance(m, eta);
    if (HAS_IRIDESCENCE != 0 && m.iridescence > 0.0) {
        ThinFilm film = thin_film(m.iridescence_ior, m.iridescence_thickness, b.base.wo.z);
        metal = under_film(metal, film, m.iridescence);
        dielectric = under_film(dielectric, film, m.iridescence);
    }
    GgxAlbedo albedo = facets_albedo(b.base, m.roughness, m.anisotropy);
    add_reflection(b, metal, albedo, reaching * m.metallic);
    reaching *= 1.0 - m.metallic;
    float glass = b.refracts ? m.transmission : 0.0;
    float entering = add_reflection(b, dielectric, albedo, reaching * (1.0 - glass));
    if (!has_lobe(LOBE_TRANSMISSION) || m.transmission == 0.0) return entering;
    if (b.refracts) {
        add_glass(b, Glass(eta, dielectric, m.base_color, reaching * glass));
        return entering;
    }
    add_thin_wall(b, m, eta, entering * m.transmission);
    return entering * (1.0 - m.transmission);
}

void add_diffuse(inout Bsdf b, Surface m, float reaching) {
    float through = has_lobe(LOBE_DIFFUSE_TRANSMISSION) ? m.diffuse_transmission : 0.0;
    b.albedo[LOBE_DIFFUSE] = reaching * (1.0 - through) * m.base_color;
    b.albedo[LOBE_DIFFUSE_TRANSMISSION] = reaching * through * m.diffuse_transmission_color;
}

// Lobes are chosen in proportion to what they return.
void weigh_lobes(inout Bsdf b) {
    float total = 0.0;
    [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; lobe++) {
        b.pmf[lobe] = has_lobe(lobe) ? mean_component(b.albedo[lobe]) : 0.0;
        total += b.pmf[lobe];
    }
    float scale = total > 1e-20 ? 1.0 / total : 0.0;
    [[unroll]] for (uint lobe = 0u; lobe < LOBE_COUNT; lobe++) b.pmf[lobe] *= scale;
}

// A BSDF that scatters nothing.
Bsdf black_bsdf(vec3 geometry_normal, vec3 smooth_normal) {
    const vec3 ZERO = vec3(0.0);
    const Reflectance BLACK = Reflectance(ZERO, ZERO);
    const Facets FLAT = Facets(mat3(1.0), vec3(0.0, 0.0, 1.0), vec2(SMOOTH_ALPHA));
    return Bsdf(geometry_normal, smooth_normal, smooth_normal,
                vec3[](ZERO, ZERO, ZERO, ZERO, ZERO, ZERO, ZERO), float[](0, 0, 0, 0, 0, 0, 0),
                FLAT, BLACK, ZERO, 1.0, FLAT, BLACK, false, Glass(1.0, BLACK, ZERO, 0.0),
                FLAT.alpha, ZERO);
}

// All vectors are in world space, and both normals on wo's side. `eta` is the IOR beyond the
// surface over the IOR on wo's side; for a thin wall or an opaque surface, its own over that.
Bsdf bsdf_prepare(Surface m, vec3 wo, vec3 geometry_normal, vec3 smooth_normal, float eta,
                  bool solid, bool from_inside) {
    Bsdf b = black_bsdf(geometry_normal, smooth_normal);
    b.diffuse_normal = lifted_above(geometry_normal, m.normal, MIN_ELEVATION);
    eta = clamp(eta, 1.0 / MAX_ETA, MAX_ETA);
    b.refracts = HAS_SOLIDS != 0 && has_lobe(LOBE_TRANSMISSION) && solid && !is_index_matched(eta);
    vec3 normal = bent_for_reflection(b.diffuse_normal, wo, geometry_normal);
    b.base = facets_in(HAS_ANISOTROPY != 0 ? frame_along(normal, m.anisotropy_direction)
                                           : basis_around(normal),
                       wo, ggx_alpha(m.roughness, m.anisotropy));
    // Coat and sheen lie on the outside of a solid.
    bool outside = !(solid && from_inside);
    float reaching = 1.0;
    if (has_lobe(LOBE_CLEARCOAT) && outside && m.clearcoat > 0.0) {
        reaching = add_clearcoat(b, m, wo);
    }
    if (has_lobe(LOBE_SHEEN) && outside && max_component(m.sheen_color) > 0.0) {
        reaching = add_sheen(b, m, reaching);
    }
    if (has_lobe(LOBE_SPECULAR)) reaching = add_base(b, m, eta, reaching);
    add_diffuse(b, m, reaching);
    weigh_lobes(b);
    return b;
}

#endif
