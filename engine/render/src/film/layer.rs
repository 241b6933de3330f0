//! The kinds of numbers that a negative holds for each pixel.

use alhazen_shaders::shared::{FilmPixel, GuidePixel, Label, LightPixel};

/// Some numbers for each pixel of a [`Negative`](super::Negative).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// The sums of the picture.
    Picture,
    /// How many samples each pixel has.
    Counts,
    /// The sums of the guides.
    Guides,
    /// The sums of the light passes.
    Light,
    /// What rounding has added to [`Self::Picture`]. Only long renders have this and the next two.
    PictureExcess,
    /// The same for [`Self::Guides`].
    GuidesExcess,
    /// The same for [`Self::Light`].
    LightExcess,
    /// The surface at each pixel's centre.
    Labels,
    /// 1 where adaptive sampling goes on, and 0 where it has stopped.
    Noisy,
}

/// Each layer in its order, with its name and its bytes for a pixel.
const LAYERS: [(Layer, &str, usize); 9] = [
    (Layer::Picture, "picture", size_of::<FilmPixel>()),
    (Layer::Counts, "counts", size_of::<f32>()),
    (Layer::Guides, "guides", size_of::<GuidePixel>()),
    (Layer::Light, "light", size_of::<LightPixel>()),
    (Layer::PictureExcess, "picture_excess", size_of::<FilmPixel>()),
    (Layer::GuidesExcess, "guides_excess", size_of::<GuidePixel>()),
    (Layer::LightExcess, "light_excess", size_of::<LightPixel>()),
    (Layer::Labels, "labels", size_of::<Label>()),
    (Layer::Noisy, "noisy", size_of::<f32>()),
];

impl Layer {
    /// The layer that has this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        LAYERS.iter().find(|(_, own, _)| *own == name).map(|&(layer, ..)| layer)
    }

    /// One word, under which a file can hold it.
    pub fn name(self) -> &'static str {
        LAYERS[self as usize].1
    }

    /// How many numbers each pixel has.
    pub fn channels(self) -> usize {
        LAYERS[self as usize].2 / size_of::<f32>()
    }

    pub(super) fn is_excess(self) -> bool {
        matches!(self, Self::PictureExcess | Self::GuidesExcess | Self::LightExcess)
    }
}
