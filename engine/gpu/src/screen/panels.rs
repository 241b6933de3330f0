//! egui's meshes and textures.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::sync::Arc;

use ash::vk;
use egui::epaint::ImageDelta;
use egui::{ImageData, TextureId, TexturesDelta};
use egui_ash_renderer::allocator::GpuAllocator;
use egui_ash_renderer::{Options, RenderMode, Renderer};

use super::Layers;
use super::context::{Context, failure};
use crate::GpuError;

pub(super) struct Panels {
    // Dropped before the context.
    renderer: Renderer<GpuAllocator>,
    /// Textures are patched here and uploaded whole. The renderer's own patching starts from an
    /// undefined layout, which lets a GPU discard the rest of the image.
    textures: HashMap<TextureId, ImageDelta>,
    /// egui's last frame may still have drawn with these.
    released: HashSet<TextureId>,
    context: Arc<Context>,
}

impl Panels {
    pub fn new(context: &Arc<Context>) -> Result<Self, GpuError> {
        let renderer = Renderer::with_gpu_allocator(
            context.allocator().clone(),
            context.device.clone(),
            RenderMode::RenderPass(context.render_pass),
            Options::default(),
        );
        let (textures, released) = Default::default();
        Ok(Self {
            renderer: renderer.map_err(failure)?,
            textures,
            released,
            context: context.clone(),
        })
    }

    pub fn update_textures(&mut self, mut delta: TexturesDelta) -> Result<(), GpuError> {
        let changed = mem::take(&mut delta.set);
        let unused = mem::replace(&mut self.released, delta.free.drain().collect());
        if changed.is_empty() && unused.is_empty() {
            return Ok(());
        }
        self.context.wait_for_frame()?;
        for id in unused {
            self.textures.remove(&id);
            self.renderer.free_texture(id).map_err(failure)?;
        }
        for (id, changes) in changed {
            for change in changes {
                match (change.pos, self.textures.get_mut(&id)) {
                    (Some(corner), Some(whole)) => patch(&mut whole.image, corner, &change.image),
                    _ => _ = self.textures.insert(id, change),
                }
            }
            let (queue, pool) = (self.context.queue, self.context.pool);
            self.renderer.set_texture(queue, pool, id, &self.textures[&id]).map_err(failure)?;
        }
        Ok(())
    }

    /// # Safety
    /// The context's commands are recording its render pass, and no frame is in flight.
    pub unsafe fn draw(&mut self, extent: vk::Extent2D, layers: &Layers) -> Result<(), GpuError> {
        let (commands, scale) = (self.context.commands, layers.pixels_per_point);
        self.renderer.cmd_draw(commands, extent, scale, layers.primitives).map_err(failure)
    }
}

fn patch(
    ImageData::Color(whole): &mut ImageData,
    [x, y]: [usize; 2],
    ImageData::Color(part): &ImageData,
) {
    let whole = Arc::make_mut(whole);
    let rows = whole.pixels.chunks_mut(whole.size[0]).skip(y);
    for (row, new) in rows.zip(part.pixels.chunks(part.width().max(1))) {
        row[x..][..new.len()].copy_from_slice(new);
    }
}
