//! The ids of instances and materials, and the surface at each pixel's centre.

use alhazen_gpu::{Buffer, Named, Push, Threads};
use alhazen_scene::{Material, MeshInstance};
use alhazen_shaders::shared::{Label, View};
use alhazen_shaders::user::Stage;
use alhazen_shaders::{Defines, KernelSource};
use bevy_ecs::prelude::*;
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::Film;
use super::plan::pixels_of;
use crate::geometry::Parts;
use crate::materials::Materials;
use crate::shading::{KeptKernel, Shaders};
use crate::tables::tables;
use crate::{Gpu, Origin, RenderError};

/// So many rays are traced in one submission, which bounds its time.
const RUN_PIXELS: usize = 1 << 18;

/// The instance with the id 1, then that with the id 2, and so on. They are in the order in which they
/// were made, hidden ones included, so an id is the same in every frame and from every view.
pub fn instances_by_id(world: &World) -> Vec<Entity> {
    in_order_made::<MeshInstance>(world)
}

/// The same for materials.
pub fn materials_by_id(world: &World) -> Vec<Entity> {
    in_order_made::<Material>(world)
}

fn in_order_made<T: Component>(world: &World) -> Vec<Entity> {
    let query = world.try_query_filtered::<Entity, With<T>>();
    let mut entities = query.map_or_else(Vec::new, |mut query| query.iter(world).collect());
    entities.sort_unstable_by_key(|entity| entity.index_u32());
    entities
}

/// Finds a film's labels, and keeps them for as long as it has the same picture.
#[derive(Default)]
pub(crate) struct Labeller {
    kernel: KeptKernel,
    pub labels: Option<Vec<Label>>,
}

impl Labeller {
    /// Compiles the kernel ahead of its use.
    pub fn prepare(&mut self, world: &World, defines: &Defines) -> Result<(), RenderError> {
        self.kernel.get(&world.resource::<Gpu>().0, source(world, defines))?;
        Ok(())
    }

    pub fn label(
        &mut self,
        world: &World,
        defines: &Defines,
        view: View,
        film: &Film,
    ) -> Result<(), RenderError> {
        let device = &world.resource::<Gpu>().0;
        let kernel = self.kernel.get(device, source(world, defines))?;
        let pixels = pixels_of(film.rows(), view.size.x);
        let view = Buffer::from_slice(device, "view", &[view])?;
        let found = Buffer::<Label>::new(device, "labels", RUN_PIXELS.min(pixels.len()))?;
        let mut labels = Vec::with_capacity(pixels.len());
        for first in pixels.clone().step_by(RUN_PIXELS) {
            let run = UVec2::new(first as u32, RUN_PIXELS.min(pixels.end - first) as u32);
            let own = (Named("run", Push(run)), Named("view", &view), Named("labels", &found));
            kernel.run(&(own, tables(world)), Threads::Count(run.y))?;
            labels.extend(found.read(..run.y as usize)?);
        }
        translate(world, &mut labels);
        self.labels = Some(labels);
        Ok(())
    }
}

fn source(world: &World, defines: &Defines) -> KernelSource {
    let source = KernelSource::builtin("kernels/label_pixels.comp").defines(defines);
    world.resource::<Shaders>().splice(source, &[Stage::Opacity])
}

/// From the kernels' origin and the rows of their tables, to the world and its ids.
fn translate(world: &World, labels: &mut [Label]) {
    let (parts, materials) = (world.resource::<Parts>(), world.resource::<Materials>());
    let shown =
        (1..).zip(instances_by_id(world)).filter(|&(_, entity)| parts.first(entity).is_some());
    let instance_ids: Vec<u32> = shown.map(|(id, _)| id).collect();
    let material_ids: FxHashMap<u32, u32> = (1..)
        .zip(materials_by_id(world))
        .filter_map(|(id, entity)| Some((materials.index(entity)?, id)))
        .collect();
    let origin = world.resource::<Origin>().0;
    for label in labels.iter_mut().filter(|label| label.instance > 0.0) {
        label.position_world = (label.position_world.as_dvec3() + origin).as_vec3();
        label.instance = instance_ids[label.instance as usize - 1] as f32;
        label.material = material_ids[&(label.material as u32)] as f32;
    }
}
