//! Integrates the lobes of `lib/bsdf/` over all directions. The furnace tests hold the two to
//! each other.

use std::array;
use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec3Swizzles};

/// Two successive Fibonacci numbers, which make the best lattice for a smooth integrand.
const POINTS: usize = 233;
const STRIDE: usize = 144;

/// As in `ggx.glsl`.
const SMOOTH_ALPHA: f32 = 1e-3;

/// For each point, its height in [0, 1] and its direction around the axis.
static LATTICE: LazyLock<[(f32, Vec2); POINTS]> = LazyLock::new(|| {
    let fraction = |step: usize| ((step % POINTS) as f32 + 0.5) / POINTS as f32;
    array::from_fn(|i| (fraction(i), Vec2::from_angle(TAU * fraction(i * STRIDE))))
});

/// The mean of `f` over the unit sphere above `lowest_z`. Points crowd toward the rim, where the
/// lobes change fastest.
fn mean_over_cap(lowest_z: f32, f: impl Fn(Vec3) -> Vec2) -> Vec2 {
    let weighted = |&(t, around): &(f32, Vec2)| {
        let z = lowest_z + (1.0 - lowest_z) * t * t;
        2.0 * t * f(((1.0 - z * z).sqrt() * around).extend(z))
    };
    LATTICE.iter().map(weighted).sum::<Vec2>() / POINTS as f32
}

/// The albedo with a Fresnel factor of 1, and with Schlick's weight as that factor: the mean of
/// G2 / G1 over the visible normals (Dupuy and Benyoub 2023).
pub(super) fn ggx_reflection(wo: Vec3, alpha: Vec2) -> Vec2 {
    let stretch = alpha.max(Vec2::splat(SMOOTH_ALPHA)).extend(1.0);
    let (stretched, length) = (stretch * wo).normalize_and_length();
    mean_over_cap(-stretched.z, |point| {
        let wm = (stretch * (stretched + point)).normalize();
        let wi = (-wo).reflect(wm);
        let cos_i = wi.z.max(0.0);
        let escapes = cos_i * (wo.z + length) / (cos_i * length + wo.z * (stretch * wi).length());
        escapes * Vec2::new(1.0, (1.0 - wo.dot(wm)).powi(5))
    })
}

/// The albedo of a white sheen.
pub(super) fn sheen(wo: Vec3, alpha: f32) -> f32 {
    let exponent = 1.0 / alpha.max(SMOOTH_ALPHA);
    let lambda_o = sheen_lambda(alpha, wo.z);
    // The hemisphere's solid angle cancels the 2 pi in the distribution.
    let mean = mean_over_cap(0.0, |wi| {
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
