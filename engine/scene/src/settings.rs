//! What a user can ask of a render: the one definition behind the command line's flags, a scene
//! file's `[render]` table and the library.

mod check;
mod flags;
mod spelling;
mod values;
mod viewpoint;

use std::path::PathBuf;

pub use check::{InvalidSetting, MAX_SAMPLES};
use glam::DVec3;
pub use values::{Assignment, EnvironmentSource, Exposure, FrameRange, NameOrIndex, Size, ToneMap};
pub use viewpoint::Viewpoint;

use crate::{Aov, Integrator, PixelFilter, Show, Traversal};

/// Declares the struct together with its field-by-field fallback, so that no setting is left out.
macro_rules! layered {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: Option<$value:ty>,)*
    }) => {
        $(#[$meta])*
        pub struct $name {$(
            $(#[$field_meta])*
            #[serde(skip_serializing_if = "Option::is_none")]
            pub $field: Option<$value>,
        )*}

        impl $name {
            fn or_each(self, fallback: Self) -> Self {
                Self { $($field: self.$field.or(fallback.$field),)* }
            }
        }
    };
}

layered! {
/// Every setting of a render. What is `None` falls to the scene file, and then to a default.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, serde::Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
#[command(about = None, long_about = None, allow_negative_numbers = true)]
pub struct Settings {
    /// Width and height in pixels (default: 1280x720, or the camera's own format)
    #[arg(long, value_name = "WxH", help_heading = "Sampling")]
    pub size: Option<Size>,
    /// Samples per pixel (default: until the picture is clean, for about a minute at most)
    #[arg(long, value_name = "N", help_heading = "Sampling")]
    pub spp: Option<u32>,
    /// Stop sampling a picture after this long
    #[arg(long, value_name = "SECONDS", help_heading = "Sampling")]
    #[serde(alias = "time-limit")]
    pub time_limit: Option<f64>,
    /// Stop at this RMS noise on a display's scale of 0 to 1; 0.008 looks clean
    #[arg(long, value_name = "X", help_heading = "Sampling")]
    #[serde(alias = "noise-target")]
    pub noise_target: Option<f32>,
    /// The same scene, settings, seed and device give the same image (default: 0)
    #[arg(long, value_name = "N", help_heading = "Sampling")]
    pub seed: Option<u64>,
    /// Most scattering events on a path: 0 shows emitters, 1 is direct light (default: 32)
    #[arg(long, value_name = "N", help_heading = "Sampling")]
    #[serde(alias = "max-bounces")]
    pub max_bounces: Option<u32>,
    /// The pixel filter (default: blackman-harris)
    #[arg(long, help_heading = "Sampling")]
    pub filter: Option<PixelFilter>,
    /// How rays find surfaces (default: auto)
    #[arg(long, help_heading = "Sampling")]
    pub traversal: Option<Traversal>,

    /// How light is computed (default: path)
    #[arg(long, help_heading = "Shading")]
    pub integrator: Option<Integrator>,
    /// Draw this piece of state as colour, instead of light
    #[arg(long, value_name = "WHAT", help_heading = "Shading")]
    pub show: Option<Show>,
    /// A shader's parameter: a number, true or false, R,G,B or an image's path; may be repeated
    #[arg(long, value_name = "[SHADER.]NAME=VALUE", help_heading = "Shading")]
    pub set: Option<Vec<Assignment>>,

    /// One of the scene's cameras (default: the first, else a view that frames the model)
    #[arg(long, value_name = "NAME|INDEX", help_heading = "Camera")]
    pub camera: Option<NameOrIndex>,
    /// Where the camera stands
    #[arg(long, value_name = "X,Y,Z", value_parser = values::parse_triple)]
    #[arg(allow_hyphen_values = true, help_heading = "Camera")]
    #[serde(alias = "look-from", default, deserialize_with = "spelling::deserialize_triple")]
    pub look_from: Option<DVec3>,
    /// What it looks at (default: the middle of the scene)
    #[arg(long, value_name = "X,Y,Z", value_parser = values::parse_triple)]
    #[arg(allow_hyphen_values = true, help_heading = "Camera")]
    #[serde(alias = "look-at", default, deserialize_with = "spelling::deserialize_triple")]
    pub look_at: Option<DVec3>,
    /// The vertical field of view (default: the camera's, else 35)
    #[arg(long, value_name = "DEGREES", help_heading = "Camera")]
    pub fov: Option<f32>,
    /// The diameter of the lens, for depth of field (default: 0, all is sharp)
    #[arg(long, value_name = "METRES", help_heading = "Camera")]
    pub aperture: Option<f32>,
    /// The distance that is sharp (default: that of what the camera looks at)
    #[arg(long, value_name = "METRES", help_heading = "Camera")]
    #[serde(alias = "focus-distance")]
    pub focus_distance: Option<f32>,

    /// An equirectangular .hdr or .exr, a constant or a built-in (default: studio)
    #[arg(long, value_name = "FILE|R,G,B|studio|sky|none", help_heading = "Light")]
    pub env: Option<EnvironmentSource>,
    /// Multiplies the environment (default: 1)
    #[arg(long, value_name = "K", help_heading = "Light")]
    #[serde(alias = "env-intensity")]
    pub env_intensity: Option<f32>,
    /// Turns the environment counter-clockwise seen from above (default: 0; the studio faces the camera)
    #[arg(long, value_name = "DEGREES", help_heading = "Light")]
    #[serde(alias = "env-rotation")]
    pub env_rotation: Option<f32>,

    /// Leave out the environment behind the scene, and give PNG and EXR an alpha channel
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", help_heading = "Product shots")]
    pub transparent: Option<bool>,
    /// A plain linear colour behind the scene; the environment still lights it
    #[arg(long, value_name = "R,G,B", value_parser = values::parse_triple)]
    #[arg(help_heading = "Product shots")]
    #[serde(default, deserialize_with = "spelling::deserialize_triple")]
    pub backdrop: Option<DVec3>,
    /// Stand the scene on an unseen floor that shows only its shadow
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", help_heading = "Product shots")]
    pub ground: Option<bool>,
    /// Turn the scene once about the vertical in this many frames; #### in an output numbers them
    #[arg(long, value_name = "FRAMES", help_heading = "Product shots")]
    pub turntable: Option<u32>,

    /// Take the noise out (default: of PNG and JPEG, unless the samples per pixel are set)
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", help_heading = "Finishing")]
    pub denoise: Option<bool>,
    /// Extra layers for an EXR
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', help_heading = "Finishing")]
    pub aov: Option<Vec<Aov>>,

    /// How radiance becomes the colours of a PNG or JPEG (default: neutral)
    #[arg(long, help_heading = "Display")]
    pub tonemap: Option<ToneMap>,
    /// Stops brighter, for PNG and JPEG (default: 0, or metered if the scene's lights burn it out)
    #[arg(long, value_name = "EV|auto", help_heading = "Display")]
    pub exposure: Option<Exposure>,

    /// The one animation that plays (default: all, if a time or frames are given)
    #[arg(long, value_name = "NAME|INDEX", help_heading = "Animation")]
    pub animation: Option<NameOrIndex>,
    /// The moment shown (default: the scene stands as stored)
    #[arg(long, value_name = "SECONDS", help_heading = "Animation")]
    pub time: Option<f64>,
    /// Render these frames, both ends included; #### in an output is the frame number
    #[arg(long, value_name = "A..B", help_heading = "Animation")]
    pub frames: Option<FrameRange>,
    /// Frames per second (default: 24)
    #[arg(long, value_name = "N", help_heading = "Animation")]
    pub fps: Option<f64>,
    /// The share of a frame for which the shutter is open, for motion blur (default: 0)
    #[arg(long, value_name = "FRAMES", help_heading = "Animation")]
    pub shutter: Option<f64>,

    /// One of a glTF file's scenes (default: the one it names, else the first)
    #[arg(long, value_name = "NAME|INDEX", help_heading = "glTF")]
    pub scene: Option<NameOrIndex>,
    /// One of a glTF file's material variants
    #[arg(long, value_name = "NAME|INDEX", help_heading = "glTF")]
    pub variant: Option<NameOrIndex>,
    /// A glTF file may read files in and below this folder (default: its own)
    #[arg(long, value_name = "DIR", help_heading = "glTF")]
    #[serde(alias = "asset-root", serialize_with = "spelling::serialize_path")]
    pub asset_root: Option<PathBuf>,
}
}

impl Settings {
    /// These settings, with `fallback` filling in what they leave open. Where there are two ways to
    /// say one thing (a camera or a position, a time or frames), the way used here wins.
    #[must_use]
    pub fn or(mut self, mut fallback: Self) -> Self {
        if let Some((own, earlier)) = self.set.as_mut().zip(fallback.set.as_mut()) {
            own.splice(..0, earlier.drain(..));
        }
        if self.camera.is_some() {
            (fallback.look_from, fallback.look_at) = (None, None);
        }
        if self.look_from.is_some() {
            fallback.camera = None;
        }
        if self.time.is_some() || self.frames.is_some() {
            (fallback.time, fallback.frames) = (None, None);
        }
        if self.transparent == Some(true) || self.backdrop.is_some() {
            (fallback.transparent, fallback.backdrop) = (None, None);
        }
        self.or_each(fallback)
    }

    /// The time at which a frame is shown, in seconds. Frame 0 is at the start.
    pub fn time_of_frame(&self, frame: u32) -> f64 {
        f64::from(frame) / self.fps.unwrap_or(24.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_overrides_the_file_and_its_other_way_of_saying_the_same() {
        let flags = Settings { spp: Some(4), time: Some(1.0), ..Settings::default() };
        let frames = "0..9".parse().ok();
        let file = Settings { spp: Some(512), seed: Some(7), frames, ..Settings::default() };
        assert_eq!(flags.clone().or(file), Settings { seed: Some(7), ..flags });
    }
}
