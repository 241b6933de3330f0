//! The values that settings may take.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::{EnvironmentSource, Exposure, Settings};

/// The most samples that a pixel takes. A 32-bit float counts exactly up to it.
pub const MAX_SAMPLES: u32 = 1 << 24;
/// JPEG's limit.
const MAX_SIDE: u32 = 65_535;
/// 16384 squared.
const MAX_PIXELS: u64 = 1 << 28;
/// Over eleven hours at 24 frames a second.
const MAX_FRAME: u32 = 999_999;

/// A setting whose value makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {problem}")]
pub struct InvalidSetting {
    /// The field, as a scene file spells it.
    pub name: &'static str,
    /// The rest of the sentence: the value, and what it should be.
    pub problem: String,
}

impl InvalidSetting {
    /// Accepts a value that is absent or in `range`, which NaN never is.
    pub fn unless_in<T: PartialOrd + Display>(
        name: &'static str,
        value: Option<T>,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        let expected = format!("from {} to {}", range.start(), range.end());
        Self::unless(name, value, |value| range.contains(value), &expected)
    }

    /// Accepts a value that is absent or `valid`. `expected` completes "it must be".
    pub fn unless<T: Display>(
        name: &'static str,
        value: Option<T>,
        valid: impl FnOnce(&T) -> bool,
        expected: &str,
    ) -> Result<(), Self> {
        match value {
            Some(value) if !valid(&value) => {
                Err(Self { name, problem: format!("is {value}, but must be {expected}") })
            }
            _ => Ok(()),
        }
    }

    /// Accepts a value that is absent, or finite and above 0.
    pub fn unless_positive<T: Copy + Display + Into<f64>>(
        name: &'static str,
        value: Option<T>,
    ) -> Result<(), Self> {
        let valid = |&value: &T| value.into() > 0.0 && value.into().is_finite();
        Self::unless(name, value, valid, "a number above 0")
    }

    /// Accepts a value that is absent, or finite and not negative.
    pub fn unless_amount(name: &'static str, value: Option<f32>) -> Result<(), Self> {
        Self::unless(name, value, |value| (0.0..f32::INFINITY).contains(value), "0 or more")
    }
}

impl Settings {
    /// Finds the first setting that is out of range or contradicts another.
    pub fn check(&self) -> Result<(), InvalidSetting> {
        type Invalid = InvalidSetting;
        Invalid::unless(
            "size",
            self.size,
            |size| {
                let sides_fit = size.0.min_element() >= 1 && size.0.max_element() <= MAX_SIDE;
                sides_fit && size.0.as_u64vec2().element_product() <= MAX_PIXELS
            },
            &format!("from 1 to {MAX_SIDE} pixels a side, and at most {MAX_PIXELS} in all"),
        )?;
        Invalid::unless_in("spp", self.spp, 1..=MAX_SAMPLES)?;
        Invalid::unless_positive("time_limit", self.time_limit)?;
        Invalid::unless_positive("noise_target", self.noise_target)?;
        Invalid::unless_in("max_bounces", self.max_bounces, 0..=10_000)?;
        self.viewpoint().check()?;
        let stands_alone = |_: &_| self.camera.is_none();
        Invalid::unless(
            "look_from",
            self.look_from,
            stands_alone,
            "left out when a camera is chosen",
        )?;
        if let Some(EnvironmentSource::Constant(radiance)) = self.env {
            let valid = radiance.is_finite() && radiance.min_element() >= 0.0;
            Invalid::unless("env", Some(radiance), |_| valid, "0 or more in each channel")?;
        }
        let is_color = |color: &DVec3| color.is_finite() && color.min_element() >= 0.0;
        Invalid::unless("backdrop", self.backdrop, is_color, "0 or more in each channel")?;
        let is_opaque = |_: &_| self.transparent != Some(true);
        Invalid::unless(
            "backdrop",
            self.backdrop,
            is_opaque,
            "left out with a transparent background",
        )?;
        Invalid::unless_amount("env_intensity", self.env_intensity)?;
        Invalid::unless("env_rotation", self.env_rotation, |x| x.is_finite(), "finite")?;
        if let Some(Exposure::Stops(stops)) = self.exposure {
            Invalid::unless_in("exposure", Some(stops), -64.0..=64.0)?;
        }
        Invalid::unless("time", self.time, |x| x.is_finite(), "finite")?;
        Invalid::unless("time", self.time, |_| self.frames.is_none(), "left out with frames")?;
        let last_frame = self.frames.as_ref().map(|frames| *frames.0.end());
        Invalid::unless_in("frames", last_frame, 0..=MAX_FRAME)?;
        Invalid::unless_in("turntable", self.turntable, 1..=MAX_FRAME)?;
        Invalid::unless_in("shutter", self.shutter, 0.0..=1.0)?;
        Invalid::unless_positive("fps", self.fps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    #[test]
    fn the_setting_at_fault_is_named() {
        let none = Settings::default;
        let point = Some(DVec3::ONE);
        for (name, settings) in [
            ("size", Settings { size: Some(Size::new(0, 10)), ..none() }),
            ("size", Settings { size: Some(Size::new(60_000, 60_000)), ..none() }),
            ("spp", Settings { spp: Some(0), ..none() }),
            ("fov", Settings { fov: Some(180.0), ..none() }),
            ("exposure", Settings { exposure: Some(Exposure::Stops(f32::NAN)), ..none() }),
            ("time_limit", Settings { time_limit: Some(f64::INFINITY), ..none() }),
            ("look_at", Settings { look_from: point, look_at: point, ..none() }),
        ] {
            assert_eq!(settings.check().map_err(|invalid| invalid.name), Err(name));
        }
        assert_eq!(none().check(), Ok(()));
    }
}
