//! Finds what is seen at a point of the picture.

use alhazen_gpu::{Buffer, Named, Push, Threads};
use alhazen_scene::MeshInstance;
use alhazen_shaders::KernelSource;
use alhazen_shaders::user::Stage;
use bevy_ecs::prelude::*;
use glam::{DVec3, UVec4, Vec2, Vec3};

use crate::geometry::Parts;
use crate::shading::{KeptKernel, Shaders};
use crate::tables::{surface_defines, tables};
use crate::view::view_of;
use crate::{Origin, RenderError, Renderer};

/// A surface that the camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    /// The entity with the [`MeshInstance`].
    pub instance: Entity,
    /// The entity with the material of the part that was met.
    pub material: Entity,
    /// Where it was met.
    pub position_world: DVec3,
}

#[derive(Resource, Default)]
struct Picker(KeptKernel);

impl Renderer {
    /// The surface at a point of the picture, from (0, 0) at the top left to (1, 1). As in the
    /// picture, cut-outs and the backs of single-sided surfaces are passed. The film is kept.
    pub fn pick(&mut self, at: Vec2) -> Result<Option<Pick>, RenderError> {
        self.sync()?;
        let device = self.device().clone();
        let mut picker: Picker = self.world_mut().remove_resource().unwrap_or_default();
        let world = self.world();
        let shaders = world.resource::<Shaders>();
        let source = KernelSource::builtin("kernels/pick.comp").defines(&surface_defines(world));
        let kernel = picker.0.get(&device, shaders.splice(source, &[Stage::Opacity]))?;
        let view = view_of(world)?;
        let question = Buffer::from_slice(&device, "picking view", &[view])?;
        let answer = Buffer::<UVec4>::new(&device, "picked surface", 1)?;
        let raster = Named("raster", Push(at * view.size.as_vec2()));
        let bindings = (raster, Named("view", &question), Named("answer", &answer), tables(world));
        kernel.run(&bindings, Threads::Count(1))?;
        drop(bindings);
        let found = answer.read(..)?[0];

        let world = self.world_mut();
        world.insert_resource(picker);
        let position = Vec3::from_array(found.truncate().to_array().map(f32::from_bits));
        let position_world = position.as_dvec3() + world.resource::<Origin>().0;
        let mut instances = world.query::<(Entity, &MeshInstance)>();
        let parts = world.resource::<Parts>();
        Ok(instances.iter(world).find_map(|(instance, MeshInstance { materials, .. })| {
            let part = found.w.checked_sub(parts.first(instance)?)?;
            Some(Pick { instance, material: *materials.get(part as usize)?, position_world })
        }))
    }
}
