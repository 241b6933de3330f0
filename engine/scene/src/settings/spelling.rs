//! How the values of settings are read from and written to TOML and JSON.

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::values::parse_triple;
use super::{Assignment, EnvironmentSource, Exposure, FrameRange, NameOrIndex, Size};

/// A scene file may write a flag's value as it is, or as the number or list that it spells.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, a number or a list of numbers")]
enum Spelling {
    Text(String),
    Number(f64),
    List(Vec<f64>),
}

impl Spelling {
    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
            Self::List(list) => list.iter().map(f64::to_string).collect::<Vec<_>>().join(","),
        }
    }
}

/// glam's own reader would ignore a fourth number, which a decimal comma makes.
pub(super) fn deserialize_triple<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<DVec3>, D::Error> {
    let text = Spelling::deserialize(deserializer)?.into_text();
    parse_triple(&text).map(Some).map_err(de::Error::custom)
}

macro_rules! deserialize_as_flag {
    ($($value:ty),*) => {$(
        impl<'de> Deserialize<'de> for $value {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Spelling::deserialize(deserializer)?.into_text().parse().map_err(de::Error::custom)
            }
        }
    )*};
}

deserialize_as_flag!(Size, Exposure, EnvironmentSource, FrameRange, NameOrIndex, Assignment);

pub(super) fn serialize_path<S: Serializer>(
    path: &Option<PathBuf>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    path.as_deref().map(Path::to_string_lossy).serialize(serializer)
}

impl Serialize for Size {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Assignment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for NameOrIndex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

impl Serialize for FrameRange {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}..{}", self.0.start(), self.0.end()))
    }
}

impl Serialize for Exposure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Stops(stops) => serializer.serialize_f32(stops),
            Self::Auto => serializer.serialize_str("auto"),
        }
    }
}

impl Serialize for EnvironmentSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Studio => serializer.serialize_str("studio"),
            Self::Sky => serializer.serialize_str("sky"),
            Self::Constant(Vec3::ZERO) => serializer.serialize_str("none"),
            Self::Constant(radiance) => radiance.serialize(serializer),
            Self::File(file) => match file.to_string_lossy() {
                text if matches!(text.parse(), Ok(Self::File(_))) => text.serialize(serializer),
                // A file that is called `sky` or `0.5`.
                text => serializer.collect_str(&format_args!("./{text}")),
            },
        }
    }
}
