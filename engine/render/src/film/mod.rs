//! Where samples add up.

mod adaptive;
mod guide;
mod labels;
mod layer;
mod negative;
mod plan;
mod roster;
mod sums;
mod transfer;

use std::ops::Range;

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_scene::{Aov, Backdrop, RenderSettings};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{FilmPixel, GuidePixel, LightPixel};
use glam::{UVec2, Vec3};

pub use self::adaptive::{FIRST_REVIEW, NoiseTarget};
pub use self::guide::Guide;
pub(crate) use self::labels::Labeller;
pub use self::labels::{instances_by_id, materials_by_id};
pub use self::layer::Layer;
pub use self::negative::Negative;
pub(crate) use self::plan::pixels_of;
pub use self::plan::{FilmPlan, REGION_PIXELS, regions};
use self::roster::Roster;
pub(crate) use self::sums::SumsAddress;
use self::sums::{AnySums, PLAIN_SAMPLES, Sums};
use crate::{FilmView, RenderError};

/// A word for each pixel then fits the least `maxStorageBufferRange`. That is 8K.
const MOST_PIXELS: usize = 1 << 25;

/// The sums of the samples of a region's pixels, on the device.
pub struct Film {
    layout: Layout,
    picture: Sums<FilmPixel>,
    guides: Option<Sums<GuidePixel>>,
    light: Option<Sums<LightPixel>>,
    counts: Buffer<f32>,
    roster: Roster,
    /// Under adaptive sampling, which pixels are on the roster.
    noisy: Vec<bool>,
    /// The samples at which that was last decided, and by what.
    reviewed: Option<(u32, NoiseTarget)>,
    pub(crate) samples: u32,
}

/// A [`FilmPlan`] for one image.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Layout {
    image_size: UVec2,
    rows: Range<u32>,
    backdrop: Backdrop,
    has_guides: bool,
    has_light_passes: bool,
    is_adaptive: bool,
}

impl Layout {
    /// `guided` asks for guides whatever the plan says.
    pub fn of(
        plan: &FilmPlan,
        settings: &RenderSettings,
        guided: bool,
    ) -> Result<Self, RenderError> {
        let size = settings.size;
        let rows = plan.rows.clone().unwrap_or(0..size.y);
        if rows.is_empty() || rows.end > size.y || pixels_of(&rows, size.x).len() > MOST_PIXELS {
            return Err(RenderError::Region { rows, width: size.x, height: size.y });
        }
        Ok(Self {
            image_size: size,
            rows,
            backdrop: settings.backdrop,
            has_guides: guided || plan.guides || plan.has(Aov::is_guide),
            has_light_passes: plan.has(Aov::is_light),
            is_adaptive: plan.adaptive,
        })
    }

    pub fn define(&self, defines: &mut Defines) {
        defines.flag("HAS_GUIDES", self.has_guides);
        defines.flag("HAS_LIGHT_PASSES", self.has_light_passes);
        defines.flag("IS_ADAPTIVE", self.is_adaptive);
    }

    /// Whether a film of this layout will do where `wanted` is asked for: spare guides do no harm.
    pub fn serves(&self, wanted: &Self) -> bool {
        *self == Self { has_guides: self.has_guides || wanted.has_guides, ..wanted.clone() }
    }
}

impl Film {
    pub(crate) fn new(device: &Device, layout: Layout) -> Result<Self, GpuError> {
        let (width, is_adaptive) = (layout.image_size.x, layout.is_adaptive);
        let pixels = pixels_of(&layout.rows, width).len();
        let guides = || Sums::new(device, [Layer::Guides, Layer::GuidesExcess], pixels);
        let light = || Sums::new(device, [Layer::Light, Layer::LightExcess], pixels);
        Ok(Self {
            picture: Sums::new(device, [Layer::Picture, Layer::PictureExcess], pixels)?,
            guides: layout.has_guides.then(guides).transpose()?,
            light: layout.has_light_passes.then(light).transpose()?,
            counts: Buffer::new(device, "counts", pixels)?,
            roster: Roster::full(device, width, &layout.rows, is_adaptive)?,
            noisy: vec![true; if is_adaptive { pixels } else { 0 }],
            reviewed: None,
            samples: 0,
            layout,
        })
    }

    /// Empties the film, and gives it a layout.
    pub(crate) fn restart(&mut self, layout: Layout) -> Result<(), GpuError> {
        let device = self.counts.device().clone();
        if layout != self.layout || layout.is_adaptive {
            // The old film goes first, or both would have to fit.
            *self = Self::new(&device, Layout::default())?;
            *self = Self::new(&device, layout)?;
            return Ok(());
        }
        let mut frame = device.record()?;
        frame.fill(&self.counts, 0);
        self.layers_mut().for_each(|sums| sums.empty(&mut frame));
        self.samples = 0;
        frame.submit()
    }

    /// Width and height of its region, in pixels.
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.layout.image_size.x, self.layout.rows.len() as u32)
    }

    /// The rows of the image that it covers.
    pub fn rows(&self) -> &Range<u32> {
        &self.layout.rows
    }

    /// What lies behind its picture.
    pub fn backdrop(&self) -> Backdrop {
        self.layout.backdrop
    }

    /// The number of samples that every pixel has; under adaptive sampling, one that never stopped.
    pub fn samples(&self) -> u32 {
        self.samples
    }

    /// The sums, in rows from the top.
    pub fn pixels(&self) -> &Buffer<FilmPixel> {
        &self.picture.totals
    }

    /// How many samples each pixel has.
    pub fn counts(&self) -> &Buffer<f32> {
        &self.counts
    }

    /// Each pixel's mean radiance, in rows from the top.
    pub fn radiance(&self) -> Result<Vec<Vec3>, GpuError> {
        FilmView::from(self).radiance()
    }

    /// The share of each pixel that the scene covers.
    pub fn alpha(&self) -> Result<Vec<f32>, GpuError> {
        FilmView::from(self).means(|sums| sums.coverage)
    }

    /// The guides' sums, if the film keeps any.
    pub fn guide_sums(&self) -> Option<&Buffer<GuidePixel>> {
        self.guides.as_ref().map(|guides| &guides.totals)
    }

    /// What the camera sees in each pixel.
    ///
    /// # Errors
    /// Unless the film [keeps guides](FilmPlan::guides).
    pub fn guides(&self) -> Result<Vec<Guide>, RenderError> {
        let sums = self.guide_sums().ok_or(RenderError::NoGuides)?.read(..)?;
        Ok(sums.iter().map(Guide::from).collect())
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Where the picture, the guides and the light passes are summed.
    pub(crate) fn addresses(&self) -> [Option<SumsAddress>; 3] {
        let (guides, light) = (self.guides.as_ref(), self.light.as_ref());
        [Some(self.picture.address()), guides.map(Sums::address), light.map(Sums::address)]
    }

    /// The next count of samples that no pass may go past, since the film changes its ways there.
    pub(crate) fn next_milestone(&self) -> u32 {
        let compensation = if self.samples < PLAIN_SAMPLES { PLAIN_SAMPLES } else { u32::MAX };
        let review = self.layout.is_adaptive.then(|| adaptive::next_review(self.samples + 1));
        compensation.min(review.unwrap_or(u32::MAX))
    }

    /// Gets ready for more samples than it has.
    pub(crate) fn provide_for_samples(&mut self) -> Result<(), GpuError> {
        if self.samples < PLAIN_SAMPLES {
            return Ok(());
        }
        self.layers_mut().try_for_each(AnySums::compensate)
    }

    fn layers(&self) -> impl Iterator<Item = &dyn AnySums> {
        let guides = self.guides.as_ref().map(|sums| sums as &dyn AnySums);
        let light = self.light.as_ref().map(|sums| sums as &dyn AnySums);
        [Some(&self.picture as &dyn AnySums), guides, light].into_iter().flatten()
    }

    fn layers_mut(&mut self) -> impl Iterator<Item = &mut dyn AnySums> {
        let guides = self.guides.as_mut().map(|sums| sums as &mut dyn AnySums);
        let light = self.light.as_mut().map(|sums| sums as &mut dyn AnySums);
        [Some(&mut self.picture as &mut dyn AnySums), guides, light].into_iter().flatten()
    }
}
