//! The world that alhazen renders: components, resources and their systems.
//!
//! Shared things (a [`Mesh`], a [`Material`], an [`Image`]) are entities of their own, which
//! others name. Placed things (a [`MeshInstance`], a [`Light`], a [`Camera`]) also carry a
//! transform and may have a parent. Changing a component is all it takes to change the picture.

mod animation;
mod aov;
mod bounds;
mod camera;
mod deform;
mod environment;
mod light;
mod material;
mod mesh;
mod render_settings;
mod settings;
mod shader;
pub mod shapes;
mod tangents;
mod texture;
mod transform;
mod variants;

pub use animation::{
    Animation, CameraField, Channel, Curve, Driven, DrivenProperties, Field, Interpolation,
    LightField, MaterialField, Playback, Pose, Property,
};
pub use aov::Aov;
pub use bevy_ecs::name::Name;
use bevy_ecs::prelude::*;
pub use bounds::{Bounds, world_bounds};
pub use camera::{ActiveCamera, Camera, Lens, Projection};
pub use deform::{Influences, MorphTarget, MorphWeights, RestMesh, RestPart, Skin};
pub use environment::{Environment, EnvironmentMap};
pub use light::{Light, LightKind};
pub use material::{AlphaMode, Material, TextureSlot, Workflow};
pub use mesh::{Deforming, Mesh, MeshInstance, MeshPart};
pub use render_settings::{Backdrop, Integrator, PixelFilter, RenderSettings, Show, Traversal};
pub use settings::{
    Assignment, EnvironmentSource, Exposure, FrameRange, InvalidSetting, MAX_SAMPLES, NameOrIndex,
    Settings, Size, ToneMap, Viewpoint,
};
pub use shader::{Displaced, Imager, ParamValue, Shader, ShaderSource, Subdivide, Volume};
pub use tangents::generate_tangents;
pub use texture::{Image, Sampler, Texture, Wrap};
pub use transform::{Hidden, ParentFromObject, Shown, WorldFromObject, descendants};
pub use variants::{Variants, select_variant, variant_names, worn_variant};

/// The systems that derive the rest of the world from what was changed in it.
#[derive(Resource)]
struct Update(Schedule);

/// An empty scene: no environment, default settings.
pub fn new_world() -> World {
    let mut world = World::new();
    world.init_resource::<Environment>();
    world.init_resource::<RenderSettings>();
    world.init_resource::<Playback>();
    let mut schedule = Schedule::default();
    schedule.add_systems(
        (
            animation::play.run_if(animation::playback_changed),
            animation::compose_poses,
            transform::propagate,
            deform::follow_joints,
            deform::deform_meshes,
        )
            .chain(),
    );
    world.insert_resource(Update(schedule));
    world
}

/// Brings what is derived (poses, world transforms, visibility) up to date with what was changed.
pub fn update(world: &mut World) {
    world.resource_scope(|world, mut update: Mut<Update>| update.0.run(world));
}
