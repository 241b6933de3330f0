//! alhazen's headless path tracer.
//!
//! A [`Renderer`] owns a scene's world. Its systems upload what changed in that world, and a
//! wavefront of GLSL kernels adds samples to a [`Film`].

mod bvh;
mod display;
mod error;
mod film;
mod footprint;
mod geometry;
mod integrator;
mod lights;
pub mod materials;
mod origin;
mod pick;
mod renderer;
pub mod shading;
mod tables;
mod view;
mod volumes;
mod wavefront;

use alhazen_gpu::Device;
use bevy_ecs::prelude::*;
pub use display::{Display, FilmView, Finish, Finisher, Look, Print, Survey};
pub use error::RenderError;
pub use film::{
    FIRST_REVIEW, Film, FilmPlan, Guide, Layer, Negative, NoiseTarget, REGION_PIXELS,
    instances_by_id, materials_by_id, regions,
};
pub use geometry::{GeometryStats, Motion};
pub use origin::Origin;
pub use pick::Pick;
pub use renderer::Renderer;
pub use wavefront::{Pace, RayCounts};

/// The device that the world's tables live on.
#[derive(Resource)]
pub(crate) struct Gpu(pub Device);

/// Runs a system, which sees what changed since it last ran.
pub(crate) fn run<O: 'static, M>(
    world: &mut World,
    system: impl IntoSystem<(), O, M> + 'static,
) -> O {
    world.run_system_cached(system).expect("the renderer installs every resource that it reads")
}
