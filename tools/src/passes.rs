//! The channels of an EXR, by the names that compositors know.

use alhazen_render::{Film, RenderError};
use alhazen_scene::Aov;
use glam::Vec3;

/// One number for each pixel, in rows from the top.
pub(crate) struct Channel {
    pub name: &'static str,
    pub values: Vec<f32>,
}

/// The picture itself, and then each of the film's passes that `aovs` names.
pub(crate) fn channels(
    radiance: &[Vec3],
    film: &Film,
    aovs: &[Aov],
) -> Result<Vec<Channel>, RenderError> {
    let guides = if needs_guides(aovs) { film.guides()? } else { Vec::new() };
    let mut channels = Vec::from(of_vectors(["R", "G", "B"], radiance.iter().copied()));
    if aovs.contains(&Aov::Albedo) {
        let albedos = guides.iter().map(|guide| guide.albedo);
        channels.extend(of_vectors(["albedo.R", "albedo.G", "albedo.B"], albedos));
    }
    if aovs.contains(&Aov::Normal) {
        let normals = guides.iter().map(|guide| guide.normal_world);
        channels.extend(of_vectors(["normal.X", "normal.Y", "normal.Z"], normals));
    }
    if aovs.contains(&Aov::Depth) {
        let values = guides.iter().map(|guide| guide.depth).collect();
        channels.push(Channel { name: "depth.Z", values });
    }
    if aovs.contains(&Aov::Alpha) {
        channels.push(Channel { name: "alpha.A", values: film.alpha()? });
    }
    Ok(channels)
}

pub(crate) fn needs_guides(aovs: &[Aov]) -> bool {
    aovs.iter().any(|&aov| aov != Aov::Alpha)
}

fn of_vectors(
    names: [&'static str; 3],
    vectors: impl Iterator<Item = Vec3> + Clone,
) -> [Channel; 3] {
    std::array::from_fn(|axis| Channel {
        name: names[axis],
        values: vectors.clone().map(|vector| vector[axis]).collect(),
    })
}
