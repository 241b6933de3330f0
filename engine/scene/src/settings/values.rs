//! The kinds of value that settings take, and how they are spelled in flags.

use std::convert::Infallible;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use glam::{DVec3, UVec2, Vec3};
use serde::{Deserialize, Serialize};

/// The curve that fits radiance to a display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ToneMap {
    /// Khronos PBR Neutral: base colours come out as authored
    #[default]
    Neutral,
    /// Filmic and soft; bright colours fade to white
    Agx,
    /// Filmic, with strong contrast
    Aces,
    /// x / (1 + x) in each channel
    Reinhard,
    /// No curve: what is above 1 is clipped
    Linear,
    /// Not even sRGB's encoding: for numbers that are drawn as colours
    #[value(skip)]
    #[serde(skip_deserializing)]
    Raw,
}

/// Width and height in pixels, spelled `1280x720`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub UVec2);

/// How bright a displayed picture is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exposure {
    /// Radiance is multiplied by two to this power.
    Stops(f32),
    /// Metered from the picture.
    Auto,
}

/// Where the light from infinitely far away comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum EnvironmentSource {
    /// Soft boxes before a grey backdrop.
    #[default]
    Studio,
    /// A clear sky with a sun.
    Sky,
    /// The same radiance from everywhere. `none` is black.
    Constant(Vec3),
    /// An equirectangular `.hdr` or `.exr`.
    File(PathBuf),
}

/// Frame numbers, spelled `A..B` with both ends included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameRange(pub RangeInclusive<u32>);

/// Picks one of several things: by its name, or failing that by its place, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NameOrIndex(pub String);

/// A value for a shader's parameter, spelled `[SHADER.]NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// Needed where several shaders have the parameter.
    pub shader: Option<String>,
    /// The parameter.
    pub name: String,
    /// It is read once the parameter's type is known.
    pub value: String,
}

impl NameOrIndex {
    /// The place of the chosen one among `names`.
    pub fn find(&self, names: &[impl AsRef<str>]) -> Option<usize> {
        let by_name = names.iter().position(|name| name.as_ref() == self.0);
        by_name.or_else(|| self.0.parse().ok().filter(|&index| index < names.len()))
    }
}

impl Size {
    /// A size of `width` by `height` pixels.
    pub fn new(width: u32, height: u32) -> Self {
        Self(UVec2::new(width, height))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.0.x, self.0.y)
    }
}

fn parse_list<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let items: Option<Vec<T>> = text.split(separators).map(|x| x.trim().parse().ok()).collect();
    items?.try_into().ok()
}

pub(super) fn parse_triple(text: &str) -> Result<DVec3, &'static str> {
    parse_list(text, &[',']).map(DVec3::from_array).ok_or("expected three numbers, like 0,1.5,4")
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = parse_list(text, &['x', 'X', '×', ',']);
        sides.map(|sides| Self(sides.into())).ok_or("expected a width and a height, like 1280x720")
    }
}

impl FromStr for Exposure {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            _ => text.parse().map(Self::Stops).or(Err("expected a number of stops, or auto")),
        }
    }
}

impl FromStr for EnvironmentSource {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_numbers = text.split(',').all(|item| item.trim().parse::<f32>().is_ok());
        match text {
            "studio" => Ok(Self::Studio),
            "sky" => Ok(Self::Sky),
            "none" => Ok(Self::Constant(Vec3::ZERO)),
            _ if is_numbers => parse_list(text, &[','])
                .or_else(|| text.parse().ok().map(|grey| [grey; 3]))
                .map(|radiance| Self::Constant(radiance.into()))
                .ok_or("expected red, green and blue, like 0.3,0.4,0.55"),
            _ if text.contains(['.', '/', '\\']) => Ok(Self::File(text.into())),
            _ => Err("expected studio, sky, none, R,G,B or the path of an .hdr or .exr file"),
        }
    }
}

impl FromStr for FrameRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first), Ok(last)) if first <= last => Ok(Self(first..=last)),
            _ => Err("expected the first frame and then the last, like 0..47"),
        }
    }
}

impl FromStr for NameOrIndex {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.into()))
    }
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (target, value) = text
            .split_once('=')
            .ok_or("expected a parameter and its value, like marble.scale=4")?;
        let (shader, name) = match target.trim().rsplit_once('.') {
            Some((shader, name)) => (Some(shader.into()), name),
            None => (None, target.trim()),
        };
        Ok(Self { shader, name: name.into(), value: value.trim().into() })
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = self.shader.as_ref().map(|shader| format!("{shader}.")).unwrap_or_default();
        write!(f, "{prefix}{}={}", self.name, self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_environment_is_told_by_its_spelling() {
        assert_eq!("1, 0.5,0".parse(), Ok(EnvironmentSource::Constant(Vec3::new(1.0, 0.5, 0.0))));
        assert_eq!("0.5".parse(), Ok(EnvironmentSource::Constant(Vec3::splat(0.5))));
        assert_eq!("a,b.hdr".parse(), Ok(EnvironmentSource::File("a,b.hdr".into())));
        assert!("1,1".parse::<EnvironmentSource>().is_err());
        assert!("stduio".parse::<EnvironmentSource>().is_err());
    }

    #[test]
    fn a_name_wins_over_an_index() {
        let find = |text: &str| NameOrIndex(text.into()).find(&["1", "side"]);
        assert_eq!(["1", "side", "0", "2"].map(find), [Some(0), Some(1), Some(0), None]);
    }
}
