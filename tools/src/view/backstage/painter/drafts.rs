//! Small pictures of one sample, which show a change at once.

use std::sync::atomic::Ordering;
use std::time::Instant;

use alhazen_scene::{Environment, Material, PixelFilter, RenderSettings};
use bevy_ecs::prelude::*;
use glam::UVec2;

use super::{PAUSE, Painter, Phase};
use crate::Error;
use crate::view::backstage::document::Document;
use crate::view::backstage::line::Reporter;

/// Every bounce costs a dozen dispatches, however few paths are left.
const QUICK_BOUNCES: u32 = 2;
const QUICK_BOUNCES_IN_GLASS: u32 = 6;

impl Painter {
    /// The first draft fits the frame budget. Each `refinement` of it has twice the sides, and
    /// gives way to any request.
    pub(super) fn draft(
        &mut self,
        document: &mut Document,
        refinement: u32,
        reporter: &Reporter,
    ) -> Result<(), Error> {
        let start = Instant::now();
        document.stage()?;
        let full = document.picture.size();
        match self.held {
            None => document.hand_over_settings()?,
            Some((_, 1.0)) => {}
            Some((_, gain)) => {
                document.picture.world_mut().resource_mut::<Environment>().intensity *= gain
            }
        }
        let size = self.budget.size(full, refinement);
        let renderer = document.picture.renderer();
        shrink(renderer.world_mut(), size, refinement == 0 && size != full);
        renderer.sync()?;
        let upload = start.elapsed();
        self.tally.restart(renderer);
        while renderer.samples() == 0 {
            if renderer.pace().interrupt.load(Ordering::Relaxed) {
                return Ok(());
            }
            self.tally.time(|| renderer.trace(1))?;
        }
        let look = self.held.map(|(look, _)| look).map_or_else(|| self.meter(document), Ok)?;
        self.previewer.show(document, full, look, true, reporter)?;
        self.tally.report(document, None, reporter);
        if refinement == 0 {
            self.budget.observe(size, upload, start.elapsed() - upload);
            self.due = Instant::now() + PAUSE;
        }
        // A draft of more than half the pixels is not worth its time.
        let next = self.budget.size(full, refinement + 1);
        let is_last = 2 * next.element_product() > full.element_product();
        self.phase = if is_last { Phase::Settling } else { Phase::Draft(refinement + 1) };
        Ok(())
    }
}

fn shrink(world: &mut World, size: UVec2, is_hurried: bool) {
    let has_glass = world.query::<&Material>().iter(world).any(Material::transmits);
    let mut settings = world.resource_mut::<RenderSettings>();
    if size != settings.size {
        (settings.size, settings.shutter, settings.filter) = (size, 0.0, PixelFilter::Centre);
    }
    if is_hurried {
        let most = if has_glass { QUICK_BOUNCES_IN_GLASS } else { QUICK_BOUNCES };
        settings.max_bounces = settings.max_bounces.min(most);
    }
}
