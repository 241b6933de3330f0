//! The functions that a shader may define.

use std::fmt;

/// A point in the making of a picture at which a shader can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    /// Per vertex, before the BVH is built.
    Displace,
    /// At every candidate hit, of shadow rays too.
    Opacity,
    /// At a hit.
    Surface,
    /// Per unshadowed light, in the classic integrator.
    Illuminate,
    /// When a light is sampled.
    Light,
    /// Inside a volume.
    Volume,
    /// Per pixel, before tone mapping.
    Imager,
}

impl Stage {
    /// In the order in which they run.
    pub const ALL: [Self; 7] = [
        Self::Displace,
        Self::Opacity,
        Self::Surface,
        Self::Illuminate,
        Self::Light,
        Self::Volume,
        Self::Imager,
    ];

    /// The name of its function.
    pub fn name(self) -> &'static str {
        match self {
            Self::Displace => "displace",
            Self::Opacity => "opacity",
            Self::Surface => "surface",
            Self::Illuminate => "illuminate",
            Self::Light => "light",
            Self::Volume => "volume",
            Self::Imager => "imager",
        }
    }

    /// Its function's declaration in GLSL.
    pub fn signature(self) -> String {
        format!("{} {self}({})", self.result_type(), self.parameter_list())
    }

    pub(super) fn result_type(self) -> &'static str {
        match self {
            Self::Opacity => "float",
            Self::Illuminate => "vec3",
            _ => "void",
        }
    }

    /// What it returns where there is no shader.
    pub(super) fn neutral_result(self) -> &'static str {
        match self {
            Self::Opacity => "1.0",
            Self::Illuminate => "vec3(0.0)",
            _ => "",
        }
    }

    /// The type, with its qualifier, and the name of each parameter.
    pub(super) fn parameters(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Displace => &[("inout Vertex", "v")],
            Self::Opacity => &[("State", "s")],
            Self::Surface => &[("State", "s"), ("inout Surface", "m")],
            Self::Illuminate => &[("State", "s"), ("Surface", "m"), ("LightSample", "l")],
            Self::Light => &[("LightState", "s"), ("inout vec3", "intensity")],
            Self::Volume => &[("VolumeState", "s"), ("inout Medium", "m")],
            Self::Imager => &[("inout Pixel", "p")],
        }
    }

    pub(super) fn parameter_list(self) -> String {
        let declared = self.parameters().iter().map(|(type_, name)| format!("{type_} {name}"));
        declared.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn argument_list(self) -> String {
        self.parameters().iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
