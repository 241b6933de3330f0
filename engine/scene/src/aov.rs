//! The passes that a render can keep beside its picture.

use serde::{Deserialize, Serialize};

/// A pass that an EXR holds beside the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aov {
    /// The base colour, seen through smooth mirrors and glass
    Albedo,
    /// The same surface's shading normal, in world space
    Normal,
    /// The metres along the ray through the pixel's centre to the first surface; 0 for none
    Depth,
    /// That surface's position in world space
    Position,
    /// Its first texture coordinates
    Uv,
    /// The number of its placed mesh, from 1; the header names them
    Instance,
    /// The number of its material, from 1; the header names them
    Material,
    /// How many samples the pixel has
    Samples,
    /// The share of the pixel that the scene covers
    Alpha,
    /// Light that the first surface reflects diffusely
    Diffuse,
    /// Light that it reflects otherwise
    Specular,
    /// Light that comes through it
    Transmission,
    /// Light that a volume scatters toward the camera
    Volume,
    /// Emitters and the backdrop, seen directly. With the four above, it sums to the picture
    Emission,
    /// The share of the picture that came from the environment
    Ambient,
}

impl Aov {
    /// Whether it is one of the denoiser's guides.
    pub fn is_guide(self) -> bool {
        matches!(self, Self::Albedo | Self::Normal)
    }

    /// Whether it describes the one surface at the pixel's centre.
    pub fn is_label(self) -> bool {
        matches!(self, Self::Depth | Self::Position | Self::Uv | Self::Instance | Self::Material)
    }

    /// Whether it is a share of the picture's light.
    pub fn is_light(self) -> bool {
        use Aov::{Ambient, Diffuse, Emission, Specular, Transmission, Volume};
        matches!(self, Diffuse | Specular | Transmission | Volume | Emission | Ambient)
    }
}
