//! Structs and constants that Rust and GLSL share. GLSL gets `Name` from
//! `#include <shared/Name.glsl>`.

/// Re-exports all of each topic's module, and lets GLSL include the listed structs.
macro_rules! topics {
    ($($topic:ident: $($type:ident),+;)*) => {
        $(pub use $topic::*;)*

        /// The name of each struct, and what generates its include.
        const INCLUDES: &[(&str, fn() -> String)] =
            &[$($((stringify!($type), crate::generate::include::<$topic::$type>),)+)*];
    };
}

mod dispatch;
mod display;
mod film;
mod geometry;
mod guide;
mod light;
mod light_environment;
mod material;
mod material_texture;
mod path;
mod shading;
mod volume;

topics! {
    dispatch: GroupCounts;
    display: DisplayPass, FinishPass, ImagerBand, PixelReading;
    film: FilmPixel, LightSplit, LightPixel, Label;
    guide: GuideSample, GuidePixel;
    geometry: BvhItem, PlacedPart;
    path: View, Wave, Queue, Path, Hit, ShadowRay, PathResult;
    material: MaterialRecord, AlbedoCell;
    material_texture: ImageRecord, TextureRecord;
    light: LightIndex, PunctualLight, EmissiveTriangle, EmitterInstance, EmissivePart, LightNode, LightCluster;
    light_environment: EnvironmentLight;
    shading: ShadingContext, MovedVertex, StateView;
    volume: VolumeIndex, PlacedVolume, VolumeCell, Survey, SurveyBlock, VolumeRay, Scattering, VolumeShadow;
}

/// The text of `shared/Name.glsl`.
pub(crate) fn include(path: &str) -> Option<String> {
    let wanted = path.strip_prefix("shared/")?.strip_suffix(".glsl")?;
    INCLUDES.iter().find(|(name, _)| *name == wanted).map(|(_, generate)| generate())
}

#[cfg(test)]
mod tests {
    use crate::KernelSource;

    #[test]
    fn every_shared_struct_is_valid_glsl() {
        let includes =
            super::INCLUDES.iter().map(|(name, _)| format!("#include <shared/{name}.glsl>\n"));
        let text = includes.collect::<String>() + "void main() {}";
        KernelSource::text("shared", text).compile().unwrap();
    }
}
