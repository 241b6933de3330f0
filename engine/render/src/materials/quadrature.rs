//! Integrates the lobes of `lib/bsdf/` over all directions. The furnace tests hold the two to
//! each other.

use std::array;
use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles};

const RINGS: usize = 24;
const SPOKES: usize = 16;

/// As in `ggx.glsl`.
const SMOOTH_ALPHA: f32 = 1e-3;

static CIRCLE: LazyLock<[Vec2; SPOKES]> = LazyLock::new(|| {
    array::from_fn(|spoke| Vec2::from_angle(TAU * (spoke as f32 + 0.5) / SPOKES as f32))
});

/// The mean of `f` over the unit sphere above `lowest_z`. Rings crowd toward the rim, where the
/// lobes change fastest. If `f` is even in y, half of each ring will do.
fn mean_over_cap(lowest_z: f32, even_in_y: bool, f: impl Fn(Vec3) -> Vec2) -> Vec2 {
    let spokes = &CIRCLE[..if even_in_y { SPOKES / 2 } else { SPOKES }];
    let ring_sum = |ring: usize| {
        let t = (ring as f32 + 0.5) / RINGS as f32;
        let z = lowest_z + (1.0 - lowest_z) * t * t;
        let radius = (1.0 - z * z).sqrt();
        2.0 * t * spokes.iter().map(|&spoke| f((radius * spoke).extend(z))).sum::<Vec2>()
    };
    (0..RINGS).map(ring_sum).sum::<Vec2>() / (RINGS * spokes.len()) as f32
}

/// A GGX microsurface, seen from `wo`.
struct Microsurface {
    wo: Vec3,
    stretch: Vec3,
    stretched_length: f32,
}

impl Microsurface {
    fn new(wo: Vec3, alpha: Vec2) -> Self {
        let stretch = alpha.max(Vec2::splat(SMOOTH_ALPHA)).extend(1.0);
        Self { wo, stretch, stretched_length: (stretch * wo).length() }
    }

    /// The mean of `f` over the visible normals (Dupuy and Benyoub 2023).
    fn mean(&self, f: impl Fn(Vec3) -> Vec2) -> Vec2 {
        let stretched = self.stretch * self.wo / self.stretched_length;
        mean_over_cap(-stretched.z, self.wo.y == 0.0, |point| {
            f((self.stretch * (stretched + point)).normalize())
        })
    }

    /// G2 / G1: the chance that a ray toward `wi` leaves the upper side without another hit.
    fn escapes(&self, wi: Vec3) -> f32 {
        let cos_i = wi.z.max(0.0);
        cos_i * (self.wo.z + self.stretched_length)
            / (cos_i * self.stretched_length + self.wo.z * (self.stretch * wi).length())
    }
}

/// The albedo with a Fresnel factor of 1, and with Schlick's weight as that factor.
pub(super) fn ggx_reflection(wo: Vec3, alpha: Vec2) -> Vec2 {
    let surface = Microsurface::new(wo, alpha);
    surface
        .mean(|wm| surface.escapes((-wo).reflect(wm)) * Vec2::new(1.0, (1.0 - wo.dot(wm)).powi(5)))
}

/// What is reflected and refracted together, and the reflected share of it.
pub(super) fn glass(wo: Vec3, alpha: f32, eta: f32) -> Vec2 {
    let surface = Microsurface::new(wo, Vec2::splat(alpha));
    let Vec2 { x: reflected, y: refracted } = surface.mean(|wm| {
        let cos_o = wo.dot(wm);
        let cos_i = (eta * eta - 1.0 + cos_o * cos_o).max(0.0).sqrt() / eta;
        let s = (cos_o - eta * cos_i) / (cos_o + eta * cos_i);
        let p = (eta * cos_o - cos_i) / (eta * cos_o + cos_i);
        let fresnel = 0.5 * (s * s + p * p);
        let refraction = (cos_o / eta - cos_i) * wm - wo / eta;
        Vec2::new(
            fresnel * surface.escapes((-wo).reflect(wm)),
            (1.0 - fresnel) * surface.escapes(-refraction),
        )
    });
    Vec2::new(reflected + refracted, reflected / (reflected + refracted))
}

/// The albedo of a white sheen.
pub(super) fn sheen(wo: Vec3, alpha: f32) -> f32 {
    let exponent = 1.0 / alpha.max(SMOOTH_ALPHA);
    let lambda_o = sheen_lambda(alpha, wo.z);
    // The hemisphere's solid angle cancels the 2 pi in the distribution.
    let mean = mean_over_cap(0.0, true, |wi| {
        let sin_squared = (wo + wi).normalize().xy().length_squared();
        Vec2::splat(sin_squared.powf(0.5 * exponent) / (1.0 + lambda_o + sheen_lambda(alpha, wi.z)))
    });
    mean.x * (2.0 + exponent) / (4.0 * wo.z)
}

/// Conty and Kulla's fit, with the coefficients that `KHR_materials_sheen` gives.
fn sheen_lambda(alpha: f32, cos_theta: f32) -> f32 {
    let mix = |rough: f32, smooth: f32| rough + (smooth - rough) * (1.0 - alpha).powi(2);
    let log = |x: f32| {
        mix(21.5473, 25.3245) / (1.0 + mix(3.82987, 3.32435) * x.powf(mix(0.19823, 0.16801)))
            + mix(-1.9776, -1.27393) * x
            + mix(-4.32054, -4.85967)
    };
    if cos_theta < 0.5 { log(cos_theta) } else { 2.0 * log(0.5) - log(1.0 - cos_theta) }.exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_roughest_ggx_has_its_closed_form_albedo() {
        // With alpha 1 the distribution is uniform, and the integral is elementary.
        for cos_theta in [1.0_f32, 0.5, 0.1] {
            let wo = Vec3::new((1.0 - cos_theta * cos_theta).sqrt(), 0.0, cos_theta);
            let exact = 1.0 - cos_theta * (1.0 + 1.0 / cos_theta).ln();
            let albedo = ggx_reflection(wo, Vec2::ONE).x;
            assert!((albedo / exact - 1.0).abs() < 0.005, "{cos_theta}: {albedo}, not {exact}");
        }
    }
}
