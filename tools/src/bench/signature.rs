//! A picture boiled down to a few dozen mean colours and their noise.
//!
//! The means are of linear radiance, so every unbiased render tends to the same ones, whatever its
//! samples. They are weighted by overlapping tents that are laid out in units of the picture's
//! height, so that its size, its shape and its pixel filter hardly matter.

use alhazen_render::REGION_PIXELS;
use glam::{DVec3, UVec2, Vec2, Vec3, Vec4, vec2};
use serde::{Deserialize, Serialize};

use super::BenchError;
use crate::Picture;

/// The patches that fit a picture of 16:9.
const COLUMNS: usize = 11;
const ROWS: usize = 6;
/// From the middle of a patch to its edge, which is the middle of the next; in picture heights.
const PITCH: f32 = 1.0 / (ROWS + 1) as f32;
pub(super) const LEAST_SIDE: u32 = 32;

/// What rounding and filtering may add to the noise, in a patch and in the whole picture.
const PATCH_SLACK: f32 = 0.03;
const PICTURE_SLACK: f32 = 0.01;
/// Standard deviations that count as noise.
const DEVIATIONS: f32 = 4.0;
/// A patch counts as no darker than this share of the mean.
const DARK_FLOOR: f32 = 0.05;
/// How much of a picture's own noise may excuse it, in multiples of what is expected.
const MOST_NOISE: f32 = 3.0;
/// A tent's noise is correlated by 1/4 with each neighbour's, which widens that of their mean.
const OVERLAP: f32 = 1.5;
/// Patches that may be off, for the rare bright paths that neither picture expects.
const MOST_STRAYS: usize = 2;

/// What a picture must agree with to be right. In JSON it is one string of numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Signature {
    /// The paths that fell in a square as tall as the picture.
    paths: f32,
    /// The mean colour, and in `w` the RMS length of its error. NaN outside a narrow picture.
    patches: Vec<Vec4>,
}

/// The film at one moment.
pub(super) struct Snapshot {
    samples: u32,
    radiance: Vec<Vec3>,
}

impl Snapshot {
    pub fn of(picture: &mut Picture) -> Result<Self, BenchError> {
        let renderer = picture.renderer();
        Ok(Self { samples: renderer.samples(), radiance: renderer.film().radiance()? })
    }
}

impl Signature {
    /// With this many paths, an error of a few per cent stands out from the noise.
    pub const ENOUGH_PATHS: u32 = 200_000;

    /// Samples a new picture until it has `paths` paths. The inner error says why it is unsound:
    /// black, negative or not finite.
    pub fn render(picture: &mut Picture, paths: u32) -> Result<Result<Self, String>, BenchError> {
        let half = samples_for(picture, paths).div_ceil(2);
        picture.renderer().render(half)?;
        let early = Snapshot::of(picture)?;
        Self::complete(picture, &early, paths)
    }

    /// As [`Self::render`], for a picture under way. Its noise is told from how far it has moved
    /// since `early`.
    pub(super) fn complete(
        picture: &mut Picture,
        early: &Snapshot,
        paths: u32,
    ) -> Result<Result<Self, String>, BenchError> {
        let samples = samples_for(picture, paths).max(early.samples + 1);
        picture.renderer().render(samples)?;
        Ok(Self::new(picture.size(), early, &Snapshot::of(picture)?))
    }

    /// Whether patches of several pixels fit a picture of this size, and it fits on one film.
    pub(super) fn suits(size: UVec2) -> bool {
        let fits_film = size.as_u64vec2().element_product() <= REGION_PIXELS.into();
        fits_film && size.min_element() >= LEAST_SIDE && size.x >= size.y / 3
    }

    fn new(size: UVec2, early: &Snapshot, late: &Snapshot) -> Result<Self, String> {
        let is_unsound = |pixel: &&Vec3| !pixel.is_finite() || pixel.element_sum() < 0.0;
        match late.radiance.iter().filter(is_unsound).count() {
            0 if late.radiance.iter().all(|&pixel| pixel == Vec3::ZERO) => {
                return Err("it is black".into());
            }
            0 => {}
            count => return Err(format!("{count} of its pixels are negative or not finite")),
        }
        // The early mean is part of the late one: var(late) = var(early - late) * this.
        let variance_scale = early.samples as f32 / (late.samples - early.samples) as f32;
        let patch = |index| {
            let Some(tent) = tent(size, index) else { return Vec4::NAN };
            let (mut sum, mut variance, mut weights) = (DVec3::ZERO, 0.0, 0.0);
            for (pixel, weight) in tent {
                sum += late.radiance[pixel].as_dvec3() * weight;
                variance += f64::from(early.radiance[pixel].distance_squared(late.radiance[pixel]))
                    * weight
                    * weight;
                weights += weight;
            }
            (sum.extend((variance * f64::from(variance_scale)).sqrt()) / weights).as_vec4()
        };
        let paths = late.samples as f32 * (size.y as f32).powi(2);
        Ok(Self { paths, patches: (0..COLUMNS * ROWS).map(patch).collect() })
    }

    /// How this picture differs from `expected` by more than noise can explain, if it does.
    pub fn difference_from(&self, expected: &Self) -> Option<String> {
        let pairs = self.patches.iter().zip(&expected.patches);
        let pairs: Vec<_> =
            pairs.filter(|(own, other)| own.is_finite() && other.is_finite()).collect();
        let count = pairs.len() as f32;
        let mean = pairs.iter().map(|(_, other)| other.truncate().length()).sum::<f32>() / count;
        let (mut strays, mut bias, mut variance) = (0, Vec3::ZERO, 0.0);
        for (own, other) in &pairs {
            let scale = other.truncate().length().max(DARK_FLOOR * mean).max(f32::MIN_POSITIVE);
            let likely_noise = other.w * (expected.paths / self.paths).sqrt();
            let noise =
                own.w.max(likely_noise).min(MOST_NOISE * likely_noise).hypot(other.w) / scale;
            let error = (*own - *other).truncate() / scale;
            let allowed = PATCH_SLACK + DEVIATIONS * noise;
            strays += usize::from(error.length() > allowed);
            bias += error.clamp_length_max(allowed) / count;
            variance += (noise / count).powi(2);
        }
        if strays > MOST_STRAYS {
            return Some(format!("{strays} of its {} patches have another colour", pairs.len()));
        }
        let allowed = PICTURE_SLACK + DEVIATIONS * OVERLAP * variance.sqrt();
        let way = if bias.element_sum() > 0.0 { "brighter" } else { "darker" };
        (bias.length() > allowed).then(|| format!("it is {:.1}% {way}", 100.0 * bias.length()))
    }
}

fn samples_for(picture: &Picture, paths: u32) -> u32 {
    paths.div_ceil(picture.size().element_product())
}

/// The index and the weight of each pixel in a patch, if all of it is in the picture.
fn tent(size: UVec2, patch: usize) -> Option<impl Iterator<Item = (usize, f64)>> {
    let radius = PITCH * size.y as f32;
    let steps = vec2((patch % COLUMNS) as f32, (patch / COLUMNS) as f32)
        - vec2(COLUMNS as f32 - 1.0, ROWS as f32 - 1.0) / 2.0;
    let middle = size.as_vec2() / 2.0 + steps * radius;
    let (first, end) =
        ((middle - radius).as_uvec2(), (middle + radius).ceil().as_uvec2().min(size));
    let weighted = move |x: u32, y: u32| {
        let away = (vec2(x as f32, y as f32) + 0.5 - middle).abs() / radius;
        let weight = (1.0 - away).max(Vec2::ZERO).element_product();
        (y as usize * size.x as usize + x as usize, weight.into())
    };
    let fits = (steps.x.abs() + 1.0) * radius <= size.x as f32 / 2.0 + 0.5;
    fits.then(|| (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| weighted(x, y))))
}

impl From<Signature> for String {
    fn from(signature: Signature) -> Self {
        let numbers = [&[signature.paths], bytemuck::cast_slice(&signature.patches)].concat();
        numbers.iter().map(|number| format!("{number:.3e}")).collect::<Vec<_>>().join(" ")
    }
}

impl TryFrom<String> for Signature {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let numbers: Result<Vec<f32>, _> = text.split(' ').map(str::parse).collect();
        match numbers.as_deref() {
            Ok([paths, patches @ ..]) if *paths > 0.0 && patches.len() == 4 * COLUMNS * ROWS => {
                Ok(Self {
                    paths: *paths,
                    patches: patches.chunks(4).map(Vec4::from_slice).collect(),
                })
            }
            _ => Err(format!("a signature is {} numbers", 1 + 4 * COLUMNS * ROWS)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a picture whose samples are spread evenly from nothing to twice `radiance(point)`.
    fn noisy(size: UVec2, seed: u64, radiance: impl Fn(Vec2) -> Vec3) -> Result<Signature, String> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let half = Signature::ENOUGH_PATHS.div_ceil(2 * size.element_product());
        let mut pixel = |index: u32| {
            let corner =
                vec2((index % size.x) as f32, (index / size.x) as f32) - size.as_vec2() / 2.0;
            let sample = |_| {
                2.0 * rng.f32() * radiance((corner + vec2(rng.f32(), rng.f32())) / size.y as f32)
            };
            (0..half).map(sample).sum::<Vec3>() / half as f32
        };
        let early: Vec<_> = (0..size.element_product()).map(&mut pixel).collect();
        let late = (0..).zip(&early).map(|(index, early)| early.midpoint(pixel(index))).collect();
        let late = Snapshot { samples: 2 * half, radiance: late };
        Signature::new(size, &Snapshot { samples: half, radiance: early }, &late)
    }

    /// A red lamp, off the middle of a grey wall.
    fn lamp(point: Vec2) -> Vec3 {
        if point.distance(vec2(0.2, 0.1)) < 0.08 { Vec3::X * 5.0 } else { Vec3::splat(0.5) }
    }

    #[test]
    fn size_shape_and_noise_are_no_difference_but_all_else_is() {
        let (size, expected) = (UVec2::new(96, 54), noisy(UVec2::new(320, 180), 0, lamp).unwrap());
        for (seed, size) in (1..).zip([[64, 36], [32, 32], [50, 150], [333, 100]].map(UVec2::from))
        {
            assert_eq!(noisy(size, seed, lamp).unwrap().difference_from(&expected), None, "{size}");
        }
        let faults: [fn(Vec2) -> Vec3; 4] = [
            |point| lamp(point) * 0.96,
            |point| lamp(point * vec2(-1.0, 1.0)),
            |point| glam::Vec3Swizzles::yxz(lamp(point)),
            |point| lamp(point + 0.03),
        ];
        for (index, fault) in faults.into_iter().enumerate() {
            assert!(noisy(size, 9, fault).unwrap().difference_from(&expected).is_some(), "{index}");
        }
        assert_eq!(noisy(size, 9, |_| Vec3::ZERO), Err("it is black".into()));
        assert!(
            noisy(size, 9, |point| lamp(point) * (point.x + 0.88).sqrt())
                .unwrap_err()
                .contains("not finite")
        );
    }
}
