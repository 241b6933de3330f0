//! A film's sums on the host: for checkpoints, for shards, and for images larger than a region.

use std::collections::BTreeMap;
use std::ops::Range;

use alhazen_shaders::shared::{FilmPixel, GuidePixel, Label, LightPixel};
use bytemuck::Pod;
use glam::UVec2;

use super::plan::pixels_of;
use super::{Guide, Layer};
use crate::RenderError;

/// All that has been rendered of a whole image. A layer takes memory only once it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Negative {
    size: UVec2,
    row_samples: Vec<u32>,
    layers: BTreeMap<Layer, Vec<f32>>,
}

impl Negative {
    /// Without any sample.
    pub fn new(size: UVec2) -> Self {
        let mut negative = Self { size, row_samples: vec![0; size.y as usize], layers: [].into() };
        for layer in [Layer::Picture, Layer::Counts] {
            negative.rows_mut(layer, &(0..0));
        }
        negative
    }

    /// Puts together what [`Self::size`], [`Self::row_samples`] and [`Self::layers`] gave.
    ///
    /// # Errors
    /// If the parts do not fit each other.
    pub fn from_parts(
        size: UVec2,
        row_samples: Vec<u32>,
        layers: Vec<(Layer, Vec<f32>)>,
    ) -> Result<Self, RenderError> {
        let pixels = size.as_u64vec2().element_product();
        if pixels == 0 || row_samples.len() != size.y as usize {
            let (rows, UVec2 { x, y }) = (row_samples.len(), size);
            return Err(RenderError::Negative(format!("it has {rows} rows for {x}x{y} pixels")));
        }
        for (layer, values) in &layers {
            if Some(values.len() as u64) != pixels.checked_mul(layer.channels() as u64) {
                let (name, count) = (layer.name(), values.len());
                let problem = format!("its layer {name} has {count} numbers for {pixels} pixels");
                return Err(RenderError::Negative(problem));
            }
        }
        let negative = Self { size, row_samples, layers: layers.into_iter().collect() };
        negative.layer::<f32>(Layer::Picture)?;
        negative.layer::<f32>(Layer::Counts)?;
        Ok(negative)
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// For each row, the [samples](super::Film::samples) of the film that it was taken from.
    pub fn row_samples(&self) -> &[u32] {
        &self.row_samples
    }

    /// Each layer's numbers, pixel after pixel in rows from the top.
    pub fn layers(&self) -> impl Iterator<Item = (Layer, &[f32])> {
        self.layers.iter().map(|(&layer, values)| (layer, values.as_slice()))
    }

    /// How many samples each pixel has.
    pub fn counts(&self) -> &[f32] {
        &self.layers[&Layer::Counts]
    }

    /// The mean of [`Self::counts`].
    pub fn mean_samples(&self) -> f64 {
        let counts = self.counts();
        counts.iter().copied().map(f64::from).sum::<f64>() / counts.len() as f64
    }

    /// The sums of the picture.
    pub fn picture(&self) -> &[FilmPixel] {
        bytemuck::cast_slice(&self.layers[&Layer::Picture])
    }

    /// Whether a denoiser has guides to go by.
    pub fn has_guides(&self) -> bool {
        self.layers.contains_key(&Layer::Guides)
    }

    /// The sums of the guides, if the plan asked for them.
    pub fn guide_sums(&self) -> Result<&[GuidePixel], RenderError> {
        self.layer(Layer::Guides)
    }

    /// What the camera sees in each pixel, if the plan asked for that.
    pub fn guides(&self) -> Result<Vec<Guide>, RenderError> {
        Ok(self.guide_sums()?.iter().map(Guide::from).collect())
    }

    /// The sums of the light passes, if the plan asked for one.
    pub fn light_sums(&self) -> Result<&[LightPixel], RenderError> {
        self.layer(Layer::Light)
    }

    /// The surface at each pixel's centre, if the plan asked for a pass of that.
    pub fn labels(&self) -> Result<&[Label], RenderError> {
        self.layer(Layer::Labels)
    }

    /// Takes in other samples of the same picture.
    ///
    /// # Errors
    /// If the two differ in size or in passes, or sampling was adaptive. Nothing is changed then.
    pub fn add(&mut self, other: &Self) -> Result<(), RenderError> {
        other.check_size(self.size)?;
        let [own, others] = [&*self, other].map(|negative| {
            let layers = negative.layers.keys().filter(|layer| !layer.is_excess());
            layers.map(|layer| layer.name()).collect::<Vec<_>>().join(", ")
        });
        if own != others {
            return Err(RenderError::Negative(format!(
                "it has the layers {others}, and not {own}"
            )));
        }
        if self.layers.contains_key(&Layer::Noisy) {
            return Err(RenderError::Negative("adaptive samples cannot be added up".into()));
        }
        // An excess is less than the rounding of this one addition.
        self.layers.retain(|layer, _| !layer.is_excess());
        for (layer, sums) in self.layers.iter_mut().filter(|(layer, _)| **layer != Layer::Labels) {
            sums.iter_mut().zip(&other.layers[layer]).for_each(|(sum, more)| *sum += more);
        }
        for (samples, more) in self.row_samples.iter_mut().zip(&other.row_samples) {
            *samples = samples.saturating_add(*more);
        }
        Ok(())
    }

    pub(crate) fn check_size(&self, wanted: UVec2) -> Result<(), RenderError> {
        let (UVec2 { x, y }, UVec2 { x: width, y: height }) = (self.size, wanted);
        if self.size == wanted {
            return Ok(());
        }
        Err(RenderError::Negative(format!("it has {x}x{y} pixels, and not {width}x{height}")))
    }

    pub(crate) fn rows<T: Pod>(
        &self,
        layer: Layer,
        rows: &Range<u32>,
    ) -> Result<&[T], RenderError> {
        Ok(&self.layer(layer)?[pixels_of(rows, self.size.x)])
    }

    pub(crate) fn paste<T: Pod>(&mut self, layer: Layer, rows: &Range<u32>, pixels: &[T]) {
        self.rows_mut(layer, rows).copy_from_slice(bytemuck::cast_slice(pixels));
    }

    pub(super) fn erase(&mut self, layer: Layer, rows: &Range<u32>) {
        if self.layers.contains_key(&layer) {
            self.rows_mut(layer, rows).fill(0.0);
        }
    }

    pub(super) fn set_samples(&mut self, rows: &Range<u32>, samples: u32) {
        self.row_samples[pixels_of(rows, 1)].fill(samples);
    }

    fn layer<T: Pod>(&self, layer: Layer) -> Result<&[T], RenderError> {
        let missing = || RenderError::Negative(format!("it lacks the layer {}", layer.name()));
        Ok(bytemuck::cast_slice(self.layers.get(&layer).ok_or_else(missing)?))
    }

    fn rows_mut(&mut self, layer: Layer, rows: &Range<u32>) -> &mut [f32] {
        let pitch = self.size.x * layer.channels() as u32;
        let zeros = || vec![0.0; pitch as usize * self.size.y as usize];
        &mut self.layers.entry(layer).or_insert_with(zeros)[pixels_of(rows, pitch)]
    }
}
