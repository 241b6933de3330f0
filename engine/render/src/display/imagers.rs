//! Runs the `imager` stage of users' shaders.

use std::iter;

use alhazen_gpu::{Buffer, Device, GpuError, Kernel, Named};
use alhazen_scene::Imager;
use alhazen_shaders::shared::{FinishPass, GuidePixel, ImagerBand};
use alhazen_shaders::user::Stage;
use alhazen_shaders::{Defines, KernelSource};
use bevy_ecs::prelude::*;
use glam::{UVec2, Vec4};

use super::sweep::Sweeper;
use crate::RenderError;
use crate::shading::{KeptKernel, Shaders};

/// The fields of `Pixel` that come from the guides.
const GUIDED_FIELDS: [&str; 3] = ["albedo", "normal", "depth"];

pub(super) struct Imagers {
    shrink: Kernel,
    run: KeptKernel,
    /// The picture before the imager that runs, and then at half the size again and again.
    pyramid: Buffer<Vec4>,
    band: Buffer<ImagerBand>,
}

/// The world's imagers, in the order in which they run.
pub(super) fn imagers_of(world: &World) -> Vec<Entity> {
    let shaders = world.resource::<Shaders>();
    let mut imagers: Vec<_> = shaders
        .entities()
        .filter(|&entity| shaders.has_stage(entity, Stage::Imager))
        .filter_map(|entity| Some((world.get::<Imager>(entity)?.order, entity)))
        .collect();
    imagers.sort_by_key(|&(order, entity)| (order, entity.index_u32()));
    imagers.into_iter().map(|(_, entity)| entity).collect()
}

/// Whether the film must keep guides for an imager's sake.
pub(crate) fn imagers_read_guides(world: &World) -> bool {
    let shaders = world.resource::<Shaders>();
    let mut imagers = imagers_of(world).into_iter().filter_map(|entity| shaders.shader_of(entity));
    imagers.any(|shader| GUIDED_FIELDS.iter().any(|field| shader.names_field(Stage::Imager, field)))
}

impl Imagers {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            shrink: Kernel::new(device, &KernelSource::builtin("kernels/shrink_picture.comp"))?,
            run: KeptKernel::default(),
            pyramid: Buffer::new(device, "picture pyramid", 0)?,
            band: Buffer::new(device, "imager's band", 1)?,
        })
    }

    /// Makes the pyramid of `pass.film`, from `pass.first_texel` on.
    pub fn build_pyramid(
        &mut self,
        sweeper: &mut Sweeper,
        pass: FinishPass,
    ) -> Result<(), RenderError> {
        self.pyramid.grow((pass.first_texel + pyramid_texels(pass.film.size)) as usize)?;
        for (level, size) in level_sizes(pass.film.size).enumerate() {
            let pass = FinishPass { layer: self.pyramid.address(), stride: 1 << level, ..pass };
            let bindings = Named("pyramid", &self.pyramid);
            sweeper.sweep(&self.shrink, &bindings, pass, size.element_product())?;
        }
        Ok(())
    }

    /// Fills `pass.picture` from `pass.film`, which may be the same buffer. The pyramid of the band's
    /// overview, if it has one, must have been built.
    pub fn run(
        &mut self,
        sweeper: &mut Sweeper,
        pass: FinishPass,
        band: ImagerBand,
        shaders: &Shaders,
        guides: Option<&Buffer<GuidePixel>>,
    ) -> Result<(), RenderError> {
        let first_texel = if band.shrink > 1 { pyramid_texels(band.overview_size) } else { 0 };
        let pass = FinishPass { first_texel, ..pass };
        self.build_pyramid(sweeper, pass)?;
        self.band.write(0, &[band])?;
        let bindings = (
            Named("pyramid", &self.pyramid),
            Named("band", &self.band),
            Named("guides", guides),
            shaders,
        );
        let source = KernelSource::builtin("kernels/run_imager.comp")
            .defines(Defines::default().flag("HAS_GUIDES", guides.is_some()));
        let kernel = self.run.get(&sweeper.device, shaders.splice(source, &[Stage::Imager]))?;
        sweeper.sweep(kernel, &bindings, pass, pass.film.size.element_product())
    }
}

fn pyramid_texels(size: UVec2) -> u32 {
    level_sizes(size).map(UVec2::element_product).sum()
}

/// As in `lib/display/pyramid.glsl`.
fn level_sizes(size: UVec2) -> impl Iterator<Item = UVec2> {
    iter::successors(Some(size), |&size| (size != UVec2::ONE).then(|| (size + 1) / 2))
}
