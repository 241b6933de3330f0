//! The channels of an EXR, by the names that compositors know.

use alhazen_render::{Guide, Negative, Print, RenderError, instances_by_id, materials_by_id};
use alhazen_scene::{Aov, Backdrop, Name};
use alhazen_shaders::shared::LightPixel;
use bevy_ecs::prelude::*;
use clap::ValueEnum;
use glam::Vec3;

/// One number for each pixel. It is worked out when it is read, so a large image needs no copy.
pub(crate) struct Channel<'a> {
    pub name: String,
    value: Box<dyn Fn(usize) -> f32 + 'a>,
}

impl<'a> Channel<'a> {
    /// `value` takes a pixel's place in rows from the top.
    pub fn new(name: impl Into<String>, value: impl Fn(usize) -> f32 + 'a) -> Self {
        Self { name: name.into(), value: Box::new(value) }
    }

    pub fn at(&self, pixel: usize) -> f32 {
        (self.value)(pixel)
    }
}

/// The picture itself, and then each pass that `aovs` names.
pub(crate) fn channels<'a>(
    print: &'a Print,
    negative: &'a Negative,
    aovs: &[Aov],
) -> Result<Vec<Channel<'a>>, RenderError> {
    let mut channels = named("", "RGB", |pixel| print.radiance_at(pixel).to_array());
    if print.backdrop() == Backdrop::Transparent {
        channels.push(Channel::new("A", |pixel| print.pixels[pixel].w.clamp(0.0, 1.0)));
    }
    for &aov in Aov::value_variants().iter().filter(|aov| aovs.contains(aov)) {
        channels.extend(pass(print, negative, aov)?);
    }
    Ok(channels)
}

/// The channels of one pass. It comes from the negative: no denoiser or imager has touched it.
pub(crate) fn pass<'a>(
    print: &Print,
    negative: &'a Negative,
    aov: Aov,
) -> Result<Vec<Channel<'a>>, RenderError> {
    let layer = &format!("{}.", name_of(aov));
    let guides = if aov.is_guide() { negative.guide_sums()? } else { &[] };
    let labels = if aov.is_label() { negative.labels()? } else { &[] };
    let lights = if aov.is_light() { negative.light_sums()? } else { &[] };
    let (counts, backdrop) = (negative.counts(), print.backdrop());
    let guide = move |pixel: usize| Guide::from(&guides[pixel]);
    let alpha = move |pixel: usize| negative.picture()[pixel].coverage / counts[pixel].max(1.0);
    let light = |share: fn(&LightPixel) -> Vec3, backdrop: Backdrop| {
        named(layer, "RGB", move |pixel| {
            let mean = share(&lights[pixel]) / counts[pixel].max(1.0);
            (mean + backdrop.seen_behind(alpha(pixel))).to_array()
        })
    };
    let scattered = |share| light(share, Backdrop::Transparent);
    Ok(match aov {
        Aov::Albedo => named(layer, "RGB", move |pixel| guide(pixel).albedo.to_array()),
        Aov::Normal => named(layer, "XYZ", move |pixel| guide(pixel).normal_world.to_array()),
        Aov::Depth => named(layer, "Z", move |pixel| [labels[pixel].depth]),
        Aov::Position => named(layer, "XYZ", move |pixel| labels[pixel].position_world.to_array()),
        Aov::Uv => named(layer, "UV", move |pixel| labels[pixel].uv.to_array()),
        Aov::Instance => named(layer, "X", move |pixel| [labels[pixel].instance]),
        Aov::Material => named(layer, "X", move |pixel| [labels[pixel].material]),
        Aov::Samples => named(layer, "X", move |pixel| [counts[pixel]]),
        Aov::Alpha => named(layer, "A", move |pixel| [alpha(pixel).clamp(0.0, 1.0)]),
        Aov::Diffuse => scattered(|sums| sums.diffuse),
        Aov::Specular => scattered(|sums| sums.specular),
        Aov::Transmission => scattered(|sums| sums.transmission),
        Aov::Volume => scattered(|sums| sums.volume),
        Aov::Ambient => scattered(|sums| sums.ambient),
        Aov::Emission => light(|sums| sums.emission, backdrop),
    })
}

/// For each pass of ids in `aovs`, a note for the file's header: a JSON list that has, at each id,
/// the name that goes with it.
pub(crate) fn header(world: &World, aovs: &[Aov]) -> Vec<(String, String)> {
    let names = |entities: Vec<Entity>| {
        let names = entities.into_iter().map(|entity| world.get::<Name>(entity).map(Name::as_str));
        serde_json::Value::from_iter([None].into_iter().chain(names)).to_string()
    };
    let by_id: [(_, fn(&World) -> _); 2] =
        [(Aov::Instance, instances_by_id), (Aov::Material, materials_by_id)];
    let wanted = by_id.into_iter().filter(|(aov, _)| aovs.contains(aov));
    wanted.map(|(aov, by_id)| (format!("alhazen/{}", name_of(aov)), names(by_id(world)))).collect()
}

fn name_of(aov: Aov) -> String {
    aov.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

/// A channel for each of the `letters`.
fn named<'a, const N: usize>(
    layer: &str,
    letters: &str,
    values: impl Fn(usize) -> [f32; N] + Copy + 'a,
) -> Vec<Channel<'a>> {
    let channel = |(nth, letter)| {
        Channel::new(format!("{layer}{letter}"), move |pixel| values(pixel)[nth as usize])
    };
    (0u8..).zip(letters.chars()).map(channel).collect()
}
