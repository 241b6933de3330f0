//! Decides when exposure is metered, and to what.

use std::ops::Range;

use alhazen_render::{Look, Survey};
use alhazen_scene::{
    EnvironmentSource, Exposure, Imager, Light, Material, Settings, Shader, Shown, ToneMap,
};
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// Where metering puts the picture's highlights: just into the tone map's shoulder.
const HIGHLIGHT: f32 = 1.0;
/// Above this, a surface has lost its colour and its shading.
const BURNT: f32 = 2.0;
/// While this share of the lit pixels is not burnt, the rest may be: a lampshade should glow
/// without turning its stand black.
const MOST: f32 = 0.7;
/// Highlights above this are no glow, but the sign of lights in other units than the studio's.
const BLINDING: f32 = 64.0;
/// A model that fills this share of the picture is around the camera, where little of the studio reaches.
const SURROUNDING: f32 = 0.8;
/// Highlights in this range are those of a dim interior. Below it there is no light to bring up.
const DIM: Range<f32> = 1.0 / 1024.0..0.125;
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
    when: When,
    /// The studio's backdrop is no part of the scene, so it keeps its grey.
    holds_backdrop: bool,
}

/// Which pictures a [`Meter`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum When {
    Always,
    Burnt,
    Dim,
}

/// The light that a scene has of its own.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct OwnLights {
    has_lamps: bool,
    glows: bool,
}

/// The exposures of a [`Look`], as checkpoints and shards hold them.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Stops {
    lit: f32,
    unlit: f32,
    backdrop: f32,
}

impl From<Look> for Stops {
    fn from(look: Look) -> Self {
        Self { lit: look.exposure, unlit: look.unlit_exposure, backdrop: look.backdrop_exposure }
    }
}

impl Stops {
    pub fn look(self, settings: &Settings) -> Look {
        let Self { lit: exposure, unlit: unlit_exposure, backdrop: backdrop_exposure } = self;
        Look { tone_map: tone_map(settings), exposure, unlit_exposure, backdrop_exposure }
    }
}

fn tone_map(settings: &Settings) -> ToneMap {
    match settings.show {
        Some(show) if show.is_color() => ToneMap::Linear,
        Some(_) => ToneMap::Raw,
        None => settings.tonemap.unwrap_or_default(),
    }
}

impl OwnLights {
    pub fn of(world: &mut World) -> Self {
        let mut lights = world.query::<(&Light, &Shown)>();
        let has_lamps = lights.iter(world).any(|(light, shown)| shown.0 && light.intensity > 0.0);
        // What a surface or volume shader emits is only known once it has run.
        let mut shaded = world.query_filtered::<(), (With<Shader>, Without<Imager>)>();
        let glows = shaded.iter(world).next().is_some()
            || world.query::<&Material>().iter(world).any(|m| m.emission().max_element() > 0.0);
        Self { has_lamps, glows }
    }
}

impl Exposer {
    pub fn new(settings: &Settings, world: &mut World) -> Self {
        Self::of(settings, OwnLights::of(world))
    }

    pub fn of(settings: &Settings, OwnLights { has_lamps, glows }: OwnLights) -> Self {
        let tone_map = tone_map(settings);
        if settings.show.is_some() {
            return Self::Fixed(Look::uniform(tone_map, 0.0));
        }
        let is_studio = matches!(settings.env, None | Some(EnvironmentSource::Studio));
        let is_default_still =
            is_studio && settings.env_intensity.is_none() && settings.frames.is_none();
        let when = match settings.exposure {
            Some(Exposure::Stops(stops)) => return Self::Fixed(Look::uniform(tone_map, stops)),
            Some(Exposure::Auto) => When::Always,
            None if has_lamps || glows => When::Burnt,
            None if is_default_still => When::Dim,
            None => return Self::Fixed(Look::uniform(tone_map, 0.0)),
        };
        // A surface that glows is meant to look bright, so more may lie above.
        let below_highlights = if glows && !has_lamps { MOST } else { 0.95 };
        Self::Metered(Meter { tone_map, below_highlights, when, holds_backdrop: is_studio })
    }

    /// Whether metering could darken the picture, and the studio's light with it.
    pub fn may_darken(&self) -> bool {
        matches!(self, Self::Metered(meter) if meter.when != When::Dim)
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
        let is_wanted = match self.when {
            When::Always => true,
            When::Burnt => survey.brightness(MOST)? > BURNT || highlights > BLINDING,
            When::Dim => survey.coverage() >= SURROUNDING && DIM.contains(&highlights),
        };
        let stops = (HIGHLIGHT / highlights).log2().clamp(-64.0, 64.0);
        // In tenths of a stop, as it is printed.
        is_wanted.then(|| (stops * 10.0).round() / 10.0)
    }
}
