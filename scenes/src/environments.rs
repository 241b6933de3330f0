//! The environments `studio` and `sky`. Both are laid out for a camera that looks along -Z.

use std::f32::consts::{PI, TAU};

use alhazen_scene::EnvironmentMap;
use glam::{Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;

use crate::patterns::smoothstep;

/// A rectangle of light that faces the middle of the studio.
struct SoftBox {
    toward: Vec3,
    right: Vec3,
    up: Vec3,
    /// At a distance of 1.
    half_size: Vec2,
    radiance: f32,
}

impl SoftBox {
    fn new(azimuth: f32, elevation: f32, half_size: Vec2, radiance: f32) -> Self {
        let toward = direction(azimuth, elevation);
        let right = Vec3::Y.cross(toward).normalize();
        Self { toward, right, up: toward.cross(right), half_size, radiance }
    }

    fn radiance(&self, direction: Vec3) -> f32 {
        /// The width of the fading edge: a few texels, so that a mirror shows no steps.
        const FEATHER: f32 = 0.06;
        let depth = direction.dot(self.toward);
        if depth <= 0.0 {
            return 0.0;
        }
        let point = vec2(direction.dot(self.right), direction.dot(self.up)).abs() / depth;
        let outside = (point - self.half_size + FEATHER).max(Vec2::ZERO).length();
        // Like real cloth it is brightest in the middle, which gives highlights their shape.
        let falloff = 1.0 - 0.2 * (point / self.half_size).length_squared().min(2.0);
        self.radiance * falloff * smoothstep(FEATHER, 0.0, outside)
    }
}

/// A photographer's studio: a key light, a fill, a top light and two rim lights, all colourless and
/// out of the picture, around a seamless grey backdrop. White matte surfaces come out near 1.
pub fn studio() -> EnvironmentMap {
    let soft_boxes = [
        SoftBox::new(-42.0, 33.0, vec2(0.42, 0.34), 4.6),
        SoftBox::new(48.0, 8.0, vec2(0.36, 0.52), 1.0),
        SoftBox::new(170.0, 74.0, vec2(0.50, 0.30), 1.7),
        SoftBox::new(112.0, 18.0, vec2(0.14, 0.62), 4.5),
        SoftBox::new(-112.0, 14.0, vec2(0.12, 0.58), 2.2),
    ];
    let behind_model = direction(180.0, -14.0);
    paint(512, |direction| {
        let pool_of_light = (5.0 * (direction.dot(behind_model) - 1.0)).exp();
        let floor = smoothstep(0.05, -0.45, direction.y);
        // What flat metal mirrors when it faces the camera.
        let bounce_card = smoothstep(0.55, 1.0, direction.z);
        let room = 0.15 + 0.17 * pool_of_light + 0.07 * floor + 0.22 * bounce_card;
        Vec3::splat(room + soft_boxes.iter().map(|light| light.radiance(direction)).sum::<f32>())
    })
}

/// A clear afternoon over level ground, exposed so that white in the sun comes out near 1.
pub fn sky() -> EnvironmentMap {
    /// Four times the real sun's, so that the disc covers enough texels to be round.
    const SUN_RADIUS: f32 = 0.019;
    const SUN_ILLUMINANCE: Vec3 = vec3(2.9, 2.55, 1.95);
    const ZENITH: Vec3 = vec3(0.08, 0.17, 0.4);
    const HORIZON: Vec3 = vec3(0.55, 0.63, 0.74);
    const GROUND: Vec3 = vec3(0.23, 0.21, 0.18);
    let sun = direction(-35.0, 42.0);
    paint(1024, |direction| {
        let from_sun = direction.distance(sun);
        let air = ZENITH.lerp(HORIZON, (-4.5 * direction.y.max(0.0)).exp());
        let aureole = SUN_ILLUMINANCE * 0.25 * (-5.0 * from_sun).exp();
        let disc = smoothstep(1.2 * SUN_RADIUS, 0.8 * SUN_RADIUS, from_sun);
        let above = air + aureole + SUN_ILLUMINANCE * disc / (PI * SUN_RADIUS * SUN_RADIUS);
        // Haze hides the ground toward the horizon.
        GROUND.lerp(above, (14.0 * direction.y.min(0.0)).exp())
    })
}

/// In degrees. The azimuth is 0 at +Z and 90 at +X.
fn direction(azimuth: f32, elevation: f32) -> Vec3 {
    let (azimuth, elevation) = (azimuth.to_radians(), elevation.to_radians());
    vec3(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos())
}

fn paint(width: u32, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> EnvironmentMap {
    let height = width / 2;
    let longitudes: Vec<Vec2> = (0..width)
        .map(|x| Vec2::from_angle(TAU * ((x as f32 + 0.5) / width as f32 - 0.5)))
        .collect();
    let radiance = &radiance;
    let rows = (0..height).into_par_iter().flat_map_iter(|y| {
        let (sin, cos) = (PI * (y as f32 + 0.5) / height as f32).sin_cos();
        longitudes.iter().map(move |around| radiance(vec3(around.x * sin, cos, around.y * sin)))
    });
    EnvironmentMap { width, height, texels: rows.collect::<Vec<_>>().into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The radiance of a white Lambertian surface.
    fn white(map: &EnvironmentMap, normal: Vec3) -> f32 {
        let weights = paint(map.width, |direction| {
            Vec3::splat(direction.dot(normal).max(0.0) * direction.with_y(0.0).length())
        });
        let sum: Vec3 = map.texels.iter().zip(weights.texels.iter()).map(|(a, b)| a * b).sum();
        sum.y * TAU / map.texels.len() as f32
    }

    #[test]
    fn white_is_near_white_in_the_key_light_and_never_black() {
        for map in [studio(), sky()] {
            let lit = white(&map, direction(-35.0, 42.0));
            assert!((0.85..1.2).contains(&lit), "{lit} in the light");
            for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
                let side = white(&map, normal);
                assert!((0.2..lit).contains(&side), "{side} toward {normal}");
            }
        }
    }
}
