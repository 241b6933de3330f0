// The layered BSDF as the integrator sees it: bsdf_prepare() once at a hit, then bsdf_eval() and
// bsdf_sample(). Directions are in world space and point away from the surface.
#ifndef BSDF_GLSL
#define BSDF_GLSL

#include "lib/bsdf/diffuse.glsl"
#include "lib/bsdf/dispersion.glsl"
#include "lib/bsdf/layers.glsl"
#include "lib/sampler.glsl"

// The lobes that are not deltas, toward one direction.
struct BsdfValue {
    vec3 value;     // f * cos(theta_i)
    vec3 refracted; // The share of `value` that is specular transmission, apart from `recovered`
    // The share that stands for light which lobes would otherwise lose to the triangle.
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

bool has_rough_specular(Bsdf b) {
    return is_used(b, LOBE_SPECULAR) && !ggx_is_smooth(b.base.alpha);
}

bool has_rough_clearcoat(Bsdf b) {
    return is_used(b, LOBE_CLEARCOAT) && !ggx_is_smooth(b.clearcoat.alpha);
}

bool has_rough_wall(Bsdf b) {
    return HAS_ROUGH_THIN_WALLS != 0 && is_used(b, LOBE_TRANSMISSION)
        && !ggx_is_smooth(b.wall_alpha);
}

// Whether a light behind the surface can be sampled.
bool bsdf_transmits_rough(Bsdf b) {
    return is_used(b, LOBE_DIFFUSE_TRANSMISSION) || has_rough_wall(b)
        || is_used(b, LOBE_ROUGH_GLASS);
}

// Whether any light can be sampled.
bool bsdf_has_rough_lobes(Bsdf b) {
    return is_used(b, LOBE_DIFFUSE) || has_rough_specular(b) || has_rough_clearcoat(b)
        || is_used(b, LOBE_SHEEN) || bsdf_transmits_rough(b);
}

// Whether the specular reflection and transmission of `m` are deltas.
bool surface_is_smooth(Surface m) { return ggx_is_smooth(ggx_alpha(m.roughness, m.anisotropy)); }

void add_lobe(inout LobeValue sum, LobeValue lobe, float pmf) {
    sum.value += lobe.value;
    sum.pdf_solid += pmf * lobe.pdf_solid;
}

// The rough lobes that reflect, or those that transmit, without the diffuse ones.
LobeValue glossy_eval(Bsdf b, vec3 wi_world, bool transmitted) {
    LobeValue sum = NO_VALUE;
    vec3 wi = wi_world * b.base.world_from_shading;
    if (!transmitted && has_rough_specular(b)) {
        add_lobe(sum, specular_eval(b.reflectance, b.base.alpha, b.base.wo, wi),
                 b.pmf[LOBE_SPECULAR]);
    }
    if (!transmitted && has_rough_clearcoat(b)) {
        Facets coat = b.clearcoat;
        vec3 wi_coat = wi_world * coat.world_from_shading;
        add_lobe(sum, specular_eval(b.clearcoat_reflectance, coat.alpha, coat.wo, wi_coat),
                 b.pmf[LOBE_CLEARCOAT]);
    }
    if (!transmitted && is_used(b, LOBE_SHEEN)) {
        add_lobe(sum, sheen_eval(b.sheen_tint, b.sheen_alpha, b.base.wo, wi), b.pmf[LOBE_SHEEN]);
    }
    if (transmitted && has_rough_wall(b)) {
        Reflectance tint = Reflectance(b.wall_tint, b.wall_tint);
        add_lobe(sum, specular_eval(tint, b.wall_alpha, b.base.wo, vec3(wi.xy, -wi.z)),
                 b.pmf[LOBE_TRANSMISSION]);
    }
    if (is_used(b, LOBE_ROUGH_GLASS)) {
        add_lobe(sum, glass_eval(b.glass, b.base.alpha, b.base.wo, wi, transmitted),
                 b.pmf[LOBE_ROUGH_GLASS]);
    }
    return sum;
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
                     transmitted ? direct.value : vec3(0.0), recovered,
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

struct LobeSample {
    vec3 wi; // Zero for a ray that stays in the microsurface
    uint flags;
};

// The microfacet lobes share this, so that a kernel holds one copy of the normal sampler.
LobeSample facets_sample(Bsdf b, LobeChoice choice, vec2 u) {
    Facets facets = b.base;
    if (is_lobe(choice, LOBE_CLEARCOAT)) facets = b.clearcoat;
    bool rough_glass = is_lobe(choice, LOBE_ROUGH_GLASS);
    bool transmits = is_lobe(choice, LOBE_TRANSMISSION);
    if (transmits) facets.alpha = b.wall_alpha;
    bool delta = ggx_is_smooth(facets.alpha);

    vec3 wm = vec3(0.0, 0.0, 1.0);
    if (!delta) {
        float bound = rough_glass ? 1.0 : ggx_reflection_bound(facets.alpha, facets.wo);
        wm = ggx_visible_normal(facets.alpha, facets.wo, bound, u);
    }
    if (rough_glass) {
        // The facet has used up u's leading bits; its last ones make a third random number. Those of
        // u.x would depend on how the choice of a lobe was rounded.
        float third = unit_float(hash(floatBitsToUint(u.y)));
        transmits = third < refraction_pmf(glass_split(b.glass, dot(facets.wo, wm)));
    }
    vec3 wi = reflect(-facets.wo, wm);
    if (wi.z <= 0.0 && !rough_glass) return LobeSample(vec3(0.0), 0u);
    uint flags = delta ? BSDF_DELTA : 0u;
    if (transmits) {
        wi = b.refracts ? refraction_through(wm, facets.wo, b.glass.eta) : vec3(wi.xy, -wi.z);
        flags |= BSDF_TRANSMITTED | BSDF_REFRACTED;
    }
    return LobeSample(facets.world_from_shading * wi, flags);
}

LobeSample lobe_sample(Bsdf b, LobeChoice choice, vec2 u) {
    if (is_lobe(choice, LOBE_SPECULAR) || is_lobe(choice, LOBE_CLEARCOAT)
        || is_lobe(choice, LOBE_TRANSMISSION) || is_lobe(choice, LOBE_ROUGH_GLASS)) {
        return facets_sample(b, choice, u);
    }
    if (is_lobe(choice, LOBE_SHEEN)) {
        return LobeSample(b.base.world_from_shading * sheen_sample(u), 0u);
    }
    bool transmits = is_lobe(choice, LOBE_DIFFUSE_TRANSMISSION);
    return LobeSample(diffuse_sample(transmits ? -b.diffuse_normal : b.diffuse_normal, u),
                      transmits ? BSDF_TRANSMITTED : 0u);
}

// One lobe gives the direction, and all that are not deltas give its weight (Veach's one-sample
// balance heuristic). The choice reuses u.x, which keeps it stratified.
BsdfSample bsdf_sample(Bsdf b, vec2 u) {
    LobeChoice choice = choose_lobe(b, u.x);
    LobeSample lobe = lobe_sample(b, choice, vec2(choice.u, u.y));
    vec3 side = (lobe.flags & BSDF_TRANSMITTED) != 0u ? -b.geometry_normal : b.geometry_normal;
    vec3 wi = folded_to(side, lobe.wi);
    if (choice.pmf == 0.0 || dot(wi, side) <= 0.0) return NO_BSDF_SAMPLE;
    if ((lobe.flags & BSDF_DELTA) != 0u) {
        return BsdfSample(wi, choice.albedo / choice.pmf, choice.pmf, lobe.flags);
    }
    BsdfValue all_lobes = bsdf_eval(b, wi);
    if (all_lobes.pdf_solid <= 0.0) return NO_BSDF_SAMPLE;
    return BsdfSample(wi, all_lobes.value / all_lobes.pdf_solid, all_lobes.pdf_solid, lobe.flags);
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
