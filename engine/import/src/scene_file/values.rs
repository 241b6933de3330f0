//! Values that a scene file may write in more than one way.

use glam::{DMat3, DQuat, DVec2, DVec3, EulerRot, Vec3};
use serde::Deserialize;
use toml::Value;

/// One finite number, or a list of them.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a list of numbers")]
enum Numbers {
    One(f64),
    List(Vec<f64>),
}

impl Numbers {
    fn finite(&self) -> Result<&[f64], &'static str> {
        let numbers = match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::List(numbers) => numbers,
        };
        let fit = numbers.iter().all(|&number| (number as f32).is_finite());
        if fit { Ok(numbers) } else { Err("expected finite numbers") }
    }
}

/// Declares a wrapper that is read from the lists of numbers that the patterns match.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident($value:ty), $expected:literal, $($spelling:tt)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Deserialize)]
        #[serde(try_from = "Numbers")]
        pub(super) struct $name(pub $value);

        impl TryFrom<Numbers> for $name {
            type Error = &'static str;

            fn try_from(numbers: Numbers) -> Result<Self, Self::Error> {
                Ok(Self(match *numbers.finite()? {
                    $($spelling)*
                    _ => return Err(concat!("expected ", $expected)),
                }))
            }
        }
    };
}

spelled! {
    /// A position or a direction.
    Point(DVec3), "three numbers: [x, y, z]",
    [x, y, z] => DVec3::new(x, y, z),
}

spelled! {
    /// A factor along each axis.
    Scale(DVec3), "one number, or three: [x, y, z]",
    [all] => DVec3::splat(all),
    [x, y, z] => DVec3::new(x, y, z),
}

spelled! {
    /// Degrees about X, then Y, then Z, as in Blender; or a quaternion, as in glTF.
    Rotation(DQuat), "three angles in degrees, or a quaternion [x, y, z, w]",
    [x, y, z] => DQuat::from_euler(EulerRot::XYZEx, x.to_radians(), y.to_radians(), z.to_radians()),
    [x, y, z, w] if x * x + y * y + z * z + w * w > 0.0 => DQuat::from_xyzw(x, y, z, w).normalize(),
}

spelled! {
    /// Where the X, Y and Z axes go, one after the other.
    Matrix(DMat3), "nine numbers: the X axis, then Y, then Z",
    ref columns if columns.len() == 9 => DMat3::from_cols_slice(columns),
}

spelled! {
    /// A width and a height.
    Extent(DVec2), "a size above 0, or two: [width, height]",
    [both] if both > 0.0 => DVec2::splat(both),
    [width, height] if width.min(height) > 0.0 => DVec2::new(width, height),
}

spelled! {
    /// Linear RGB without an upper limit.
    Color(Vec3), "a grey level or [r, g, b], none below 0",
    [grey] if grey >= 0.0 => Vec3::splat(grey as f32),
    [r, g, b] if r.min(g).min(b) >= 0.0 => DVec3::new(r, g, b).as_vec3(),
}

spelled! {
    /// Linear RGB that gives back no more light than it receives.
    Reflectance(Vec3), "a grey level or [r, g, b], each from 0 to 1",
    [grey @ 0.0..=1.0] => Vec3::splat(grey as f32),
    [r @ 0.0..=1.0, g @ 0.0..=1.0, b @ 0.0..=1.0] => DVec3::new(r, g, b).as_vec3(),
}

spelled! {
    /// A part of a whole.
    Share(f32), "a number from 0 to 1",
    [share @ 0.0..=1.0] => share as f32,
}

spelled! {
    /// A quantity that cannot be negative.
    Amount(f32), "a number that is 0 or more",
    [amount] if amount >= 0.0 => amount as f32,
}

spelled! {
    /// An index of refraction.
    Ior(f32), "an index of refraction of 1 or more",
    [ior] if ior >= 1.0 => ior as f32,
}

spelled! {
    /// Written in degrees and kept in radians.
    Angle(f32), "an angle in degrees",
    [degrees] => degrees.to_radians() as f32,
}

/// A length above 0, which may be `inf`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub(super) struct Distance(pub f32);

impl TryFrom<f32> for Distance {
    type Error = &'static str;

    fn try_from(distance: f32) -> Result<Self, Self::Error> {
        if distance > 0.0 { Ok(Self(distance)) } else { Err("expected a number above 0, or inf") }
    }
}

/// A wrapper as the value that is read back as it, bit for bit.
pub(super) trait Spell {
    fn spell(self) -> Value;
}

macro_rules! spell_with {
    ($function:ident: $($name:ty),*) => {$(
        impl Spell for $name {
            fn spell(self) -> Value {
                $function(self.0).into()
            }
        }
    )*};
}

spell_with!(widen: Share, Amount, Distance, Ior);
spell_with!(grey_or_rgb: Color, Reflectance);
spell_with!(degrees: Angle);

/// By way of its shortest decimal, so that 0.1 stays 0.1.
pub(super) fn widen(number: f32) -> f64 {
    shortest(number.into(), |near| near as f32 == number)
}

fn degrees(radians: f32) -> f64 {
    shortest(f64::from(radians).to_degrees(), |near| near.to_radians() as f32 == radians)
}

fn grey_or_rgb(color: Vec3) -> Value {
    one_or_three(color.to_array().map(widen))
}

pub(super) fn one_or_three([x, y, z]: [f64; 3]) -> Value {
    if x == y && y == z { x.into() } else { vec![x, y, z].into() }
}

/// The number, rounded to the fewest digits that will do.
pub(super) fn shortest(number: f64, will_do: impl Fn(f64) -> bool) -> f64 {
    let rounded =
        (0..f64::DIGITS as usize).filter_map(|digits| format!("{number:.digits$e}").parse().ok());
    [0.0].into_iter().chain(rounded).find(|&near| will_do(near)).unwrap_or(number)
}
