//! Decides when exposure is metered, and to what.

use alhazen_render::{Look, Survey};
use alhazen_scene::{
    EnvironmentSource, Exposure, Imager, Light, Material, Settings, Shader, Shown, ToneMap,
};
use bevy_ecs::prelude::*;

/// Where metering puts the picture's highlights: just into the tone map's shoulder.
const HIGHLIGHT: f32 = 1.0;
/// Above this, a surface has lost its colour and its shading.
const BURNT: f32 = 2.0;
/// While this share of the lit pixels is not burnt, the rest may be: a lampshade should glow
/// without turning its stand black.
const MOST: f32 = 0.7;
/// Highlights above this are no glow, but the sign of lights in other units than the studio's.
const BLINDING: f32 = 64.0;
/// Up to this level of 255, a pixel looks black.
const BLACK: u8 = 8;
/// One pixel in so many may be brighter by chance, as where light finds a crack.
const STRAYS: usize = 2000;

/// Whether a developed picture shows next to nothing.
pub(crate) fn is_black(pixels: &[[u8; 4]]) -> bool {
    let mut visible = pixels.iter().filter(|pixel| pixel[..3].iter().any(|&level| level > BLACK));
    visible.nth(pixels.len() / STRAYS).is_none()
}

/// How a picture's [`Look`] comes about.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exposer {
    Fixed(Look),
    Metered(Meter),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Meter {
    tone_map: ToneMap,
    /// The share of the lit pixels that are darker than the highlights.
    below_highlights: f32,
    only_if_burnt: bool,
    /// The studio's backdrop is no part of the scene, so it keeps its grey.
    holds_backdrop: bool,
}

impl Exposer {
    pub fn new(settings: &Settings, world: &mut World) -> Self {
        if let Some(show) = settings.show {
            let encoding = if show.is_color() { ToneMap::Linear } else { ToneMap::Raw };
            return Self::Fixed(Look::uniform(encoding, 0.0));
        }
        let tone_map = settings.tonemap.unwrap_or_default();
        let mut lights = world.query::<(&Light, &Shown)>();
        let has_lamps = lights.iter(world).any(|(light, shown)| shown.0 && light.intensity > 0.0);
        // What a surface or volume shader emits is only known once it has run.
        let mut shaded = world.query_filtered::<(), (With<Shader>, Without<Imager>)>();
        let glows = shaded.iter(world).next().is_some()
            || world.query::<&Material>().iter(world).any(|m| m.emission().max_element() > 0.0);
        match settings.exposure {
            Some(Exposure::Stops(stops)) => Self::Fixed(Look::uniform(tone_map, stops)),
            None if !has_lamps && !glows => Self::Fixed(Look::uniform(tone_map, 0.0)),
            _ => Self::Metered(Meter {
                tone_map,
                // A surface that glows is meant to look bright, so more may lie above.
                below_highlights: if glows && !has_lamps { MOST } else { 0.95 },
                only_if_burnt: settings.exposure.is_none(),
                holds_backdrop: matches!(settings.env, None | Some(EnvironmentSource::Studio)),
            }),
        }
    }
}

impl Meter {
    pub fn look(&self, survey: &Survey) -> Look {
        self.reading(survey).unwrap_or(self.look_at(0.0))
    }

    /// `None` if the picture is best left as it is.
    pub fn reading(&self, survey: &Survey) -> Option<Look> {
        self.stops(survey).map(|stops| self.look_at(stops))
    }

    pub fn look_at(&self, exposure: f32) -> Look {
        let backdrop_exposure = if self.holds_backdrop { 0.0 } else { exposure };
        Look { tone_map: self.tone_map, exposure, unlit_exposure: 0.0, backdrop_exposure }
    }

    fn stops(&self, survey: &Survey) -> Option<f32> {
        let highlights = survey.brightness(self.below_highlights)?;
        let is_burnt = survey.brightness(MOST)? > BURNT || highlights > BLINDING;
        let stops = (HIGHLIGHT / highlights).log2().clamp(-64.0, 64.0);
        // In tenths of a stop, as it is printed.
        (is_burnt || !self.only_if_burnt).then(|| (stops * 10.0).round() / 10.0)
    }
}
