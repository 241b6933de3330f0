// The layered BSDF as the integrator sees it: bsdf_prepare() once at a hit, then bsdf_eval() and
// bsdf_sample(). Directions are in world space and point away from the surface.
#ifndef BSDF_GLSL
#define BSDF_GLSL

#include "lib/bsdf/diffuse.glsl"
#include "lib/bsdf/dispersion.glsl"
#include "lib/bsdf/layers.glsl"

// The lobes that are not deltas, toward one direction.
struct BsdfValue {
    vec3 value;     // f * cos(theta_i)
    vec3 refracted; // The share of `value` that is specular transmission
    // The share that stands for light which tilted shading normals would lose to the triangle.
    // A punctual light leaves it out, and so follows N.L exactly.
    vec3 recovered;
    float pdf_solid;
};

const uint BSDF_DELTA = 1u;
const uint BSDF_TRANSMITTED = 2u; // Crosses the geometric surface
const uint BSDF_REFRACTED = 4u;   // By the specular transmission lobe

struct BsdfSample {
    vec3 wi;
    vec3 weight;     // f * cos(theta_i) / pdf
    float pdf_solid; // 0 if there is no sample. For a delta, the chance of choosing its lobe.
    uint flags;
};

const BsdfSample NO_BSDF_SAMPLE = BsdfSample(vec3(0.0, 0.0, 1.0), vec3(0.0), 0.0, 0u);

bool is_used(Bsdf b, uint lobe) { return has_lobe(lobe) && b.pmf[lobe] > 0.0; }
bool has_rough_specular(Bsdf b) { return is_used(b, LOBE_SPECULAR) && !ggx_is_smooth(b.base.alpha); }

bool has_rough_clearcoat(Bsdf b) {
    return is_used(b, LOBE_CLEARCOAT) && !ggx_is_smooth(b.clearcoat.alpha);
}

bool has_rough_transmission(Bsdf b) {
    return HAS_ROUGH_TRANSMISSION != 0 && is_used(b, LOBE_TRANSMISSION)
        && !ggx_is_smooth(b.transmission_alpha);
}

// Whether a light behind the surface can be sampled.
bool bsdf_transmits_rough(Bsdf b) {
    return is_used(b, LOBE_DIFFUSE_TRANSMISSION) || has_rough_transmission(b);
}

// Whether any light can be sampled.
bool bsdf_has_rough_lobes(Bsdf b) {
    return is_used(b, LOBE_DIFFUSE) || has_rough_specular(b) || has_rough_clearcoat(b)
        || is_used(b, LOBE_SHEEN) || bsdf_transmits_rough(b);
}

// Whether the specular reflection and transmission of `m` are deltas.
bool surface_is_smooth(Surface m) { return ggx_is_smooth(ggx_alpha(m.roughness, m.anisotropy)); }

// The specular, clear coat and sheen lobes, each density times the chance of its lobe.
LobeValue glossy_reflection_eval(Bsdf b, vec3 wi_world) {
    LobeValue sum = NO_VALUE;
    vec3 wi = wi_world * b.base.world_from_shading;
    if (has_rough_specular(b)) {
        SpecularValue lobe = specular_eval(b.base.alpha, b.base.wo, wi);
        vec3 fresnel = schlick(b.reflectance, lobe.cos_facet);
        if (HAS_ROUGH_SOLIDS != 0 && b.refracts) {
            fresnel += b.glass_weight * glass_reflectance(b.glass_ends, lobe.cos_facet, b.eta);
        }
        sum = LobeValue(fresnel * lobe.value, b.pmf[LOBE_SPECULAR] * lobe.pdf_solid);
    }
    if (has_rough_clearcoat(b)) {
        SpecularValue lobe = specular_eval(b.clearcoat.alpha, b.clearcoat.wo,
                                           wi_world * b.clearcoat.world_from_shading);
        sum.value += schlick(b.clearcoat_reflectance, lobe.cos_facet) * lobe.value;
        sum.pdf_solid += b.pmf[LOBE_CLEARCOAT] * lobe.pdf_solid;
    }
    if (is_used(b, LOBE_SHEEN)) {
        LobeValue lobe = sheen_eval(b.sheen_tint, b.sheen_alpha, b.base.wo, wi);
        sum.value += lobe.value;
        sum.pdf_solid += b.pmf[LOBE_SHEEN] * lobe.pdf_solid;
    }
    return sum;
}

LobeValue glossy_transmission_eval(Bsdf b, vec3 wi_world) {
    if (!has_rough_transmission(b)) return NO_VALUE;
    vec3 wi = wi_world * b.base.world_from_shading;
    LobeValue lobe;
    if (HAS_ROUGH_SOLIDS != 0 && b.refracts) {
        lobe = refraction_eval(b.transmission_alpha, b.glass_ends, b.eta, b.base.wo, wi);
    } else {
        SpecularValue mirrored = specular_eval(b.transmission_alpha, b.base.wo, vec3(wi.xy, -wi.z));
        lobe = LobeValue(vec3(mirrored.value), mirrored.pdf_solid);
    }
    return LobeValue(b.transmission_tint * lobe.value, b.pmf[LOBE_TRANSMISSION] * lobe.pdf_solid);
}

LobeValue glossy_eval(Bsdf b, vec3 wi, bool transmitted) {
    return transmitted ? glossy_transmission_eval(b, wi) : glossy_reflection_eval(b, wi);
}

// A direction is reached in two ways: directly, and folded back from its mirror image in the
// triangle (see folded_to).
//
// An opaque surface also has a value, though no density, between the triangle's horizon and the
// smooth normal's. Light sampling needs it to draw a coarse mesh without a faceted terminator.
BsdfValue bsdf_eval(Bsdf b, vec3 wi) {
    bool below = dot(wi, b.geometry_normal) <= 0.0;
    bool transmitted = below && bsdf_transmits_rough(b);
    bool past_horizon = below && !transmitted;
    if (past_horizon && dot(wi, b.smooth_normal) <= 0.0) {
        return BsdfValue(vec3(0.0), vec3(0.0), vec3(0.0), 0.0);
    }
    vec3 image = reflect(wi, b.geometry_normal);
    LobeValue direct = glossy_eval(b, wi, transmitted);
    LobeValue folded = NO_VALUE;
    if (!past_horizon) folded = glossy_eval(b, image, transmitted);

    // Folded diffuse light would show each triangle's horizon, so it is spread over the lobe.
    vec3 normal = transmitted ? -b.diffuse_normal : b.diffuse_normal;
    vec3 albedo = transmitted ? b.albedo[LOBE_DIFFUSE_TRANSMISSION] : b.albedo[LOBE_DIFFUSE];
    float pmf = transmitted ? b.pmf[LOBE_DIFFUSE_TRANSMISSION] : b.pmf[LOBE_DIFFUSE];
    vec3 lambert = diffuse_eval(albedo, normal, wi);
    float spilled = 1.0 / diffuse_share_above(b.diffuse_normal, b.geometry_normal) - 1.0;
    float pdf_solid = direct.pdf_solid + folded.pdf_solid
                    + pmf * (diffuse_pdf_solid(normal, wi) + diffuse_pdf_solid(normal, image));

    vec3 recovered = folded.value + max(spilled, 0.0) * lambert;
    return BsdfValue(direct.value + lambert + recovered,
                     transmitted ? direct.value + folded.value : vec3(0.0), recovered,
                     past_horizon ? 0.0 : pdf_solid);
}

struct LobeChoice {
    uint lobe;
    float pmf;
    vec3 albedo;
    float u; // The random number, stretched to be uniform again
};

// Indices stay constant, so that the arrays stay in registers.
LobeChoice choose_lobe(Bsdf b, float u) {
    LobeChoice choice = LobeChoice(LOBE_DIFFUSE, b.pmf[LOBE_DIFFUSE], b.albedo[LOBE_DIFFUSE], u);
    [[unroll]] for (uint lobe = 1u; lobe < LOBE_COUNT; lobe++) {
        u -= b.pmf[lobe - 1u];
        if (is_used(b, lobe) && u >= 0.0) choice = LobeChoice(lobe, b.pmf[lobe], b.albedo[lobe], u);
    }
    choice.u = min(choice.u / max(choice.pmf, 1e-20), BELOW_ONE);
    return choice;
}

bool is_lobe(LobeChoice choice, uint lobe) { return has_lobe(lobe) && choice.lobe == lobe; }

// The three microfacet lobes share this, so that a kernel holds one copy of the normal sampler.
// Returns zero for a ray that stays in the microsurface.
vec3 facets_sample(Bsdf b, LobeChoice choice, vec2 u, out bool delta) {
    Facets facets = b.base;
    if (is_lobe(choice, LOBE_CLEARCOAT)) facets = b.clearcoat;
    bool transmits = is_lobe(choice, LOBE_TRANSMISSION);
    bool refracts = transmits && b.refracts;
    if (transmits) facets.alpha = b.transmission_alpha;
    delta = ggx_is_smooth(facets.alpha);

    vec3 wm = vec3(0.0, 0.0, 1.0);
    if (!delta) {
        float bound = refracts ? 1.0 : ggx_reflection_bound(facets.alpha, facets.wo);
        wm = ggx_visible_normal(facets.alpha, facets.wo, bound, u);
    }
    vec3 wi = refracts ? refraction_through(wm, facets.wo, b.eta) : reflect(-facets.wo, wm);
    if ((refracts ? -wi.z : wi.z) <= 0.0) return vec3(0.0);
    if (transmits && !refracts) wi.z = -wi.z;
    return facets.world_from_shading * wi;
}

// One lobe gives the direction, and all that are not deltas give its weight (Veach's one-sample
// balance heuristic). The choice reuses u.x, which keeps it stratified.
BsdfSample bsdf_sample(Bsdf b, vec2 u) {
    LobeChoice choice = choose_lobe(b, u.x);
    u.x = choice.u;
    bool refracted = is_lobe(choice, LOBE_TRANSMISSION);
    bool transmitted = refracted || is_lobe(choice, LOBE_DIFFUSE_TRANSMISSION);
    bool delta = false;
    vec3 wi;
    if (refracted || is_lobe(choice, LOBE_SPECULAR) || is_lobe(choice, LOBE_CLEARCOAT)) {
        wi = facets_sample(b, choice, u, delta);
    } else if (is_lobe(choice, LOBE_SHEEN)) {
        wi = b.base.world_from_shading * sheen_sample(u);
    } else {
        wi = diffuse_sample(transmitted ? -b.diffuse_normal : b.diffuse_normal, u);
    }
    vec3 side = transmitted ? -b.geometry_normal : b.geometry_normal;
    wi = folded_to(side, wi);
    if (choice.pmf == 0.0 || dot(wi, side) <= 0.0) return NO_BSDF_SAMPLE;

    uint flags = (transmitted ? BSDF_TRANSMITTED : 0u) | (refracted ? BSDF_REFRACTED : 0u);
    if (delta) return BsdfSample(wi, choice.albedo / choice.pmf, choice.pmf, flags | BSDF_DELTA);
    BsdfValue all_lobes = bsdf_eval(b, wi);
    if (all_lobes.pdf_solid <= 0.0) return NO_BSDF_SAMPLE;
    return BsdfSample(wi, all_lobes.value / all_lobes.pdf_solid, all_lobes.pdf_solid, flags);
}

// What a shadow ray keeps when it goes through without bending: the weight that the transmission
// lobe would have if it were smooth. A ray that ignores refraction cannot be totally reflected,
// so a solid is always taken from its thinner side.
vec3 bsdf_straight_transmittance(Surface m, float cos_theta, float eta, bool solid) {
    if (!has_lobe(LOBE_TRANSMISSION)) return vec3(0.0);
    const vec3 UP = vec3(0.0, 0.0, 1.0);
    m.normal = m.clearcoat_normal = UP;
    m.roughness = m.anisotropy = 0.0;
    vec3 wo = vec3(safe_sqrt(1.0 - square(cos_theta)), 0.0, abs(cos_theta));
    if (solid) eta = max(eta, 1.0 / max(eta, 1.0 / MAX_ETA));
    return bsdf_prepare(m, wo, UP, UP, eta, solid, false).albedo[LOBE_TRANSMISSION];
}

#endif
