//! Gathers the camera and the settings into the kernels' [`View`].

use alhazen_scene::{
    ActiveCamera, Backdrop, Camera, Integrator, ParentFromObject, PixelFilter, Projection,
    RenderSettings, WorldFromObject,
};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{
    FILTER_BLACKMAN_HARRIS, FILTER_BOX, FILTER_CENTRE, FILTER_GAUSSIAN, PATH_BOUNCES, View,
};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DMat3, DVec3, Vec2, Vec3};

use crate::origin::rows;
use crate::{Origin, RenderError, geometry};

/// A pixel's coordinates have 16 bits each.
const LONGEST_SIDE: u32 = u16::MAX as u32;
/// Stands for an infinite depth, and stays finite when a ray's length multiplies it.
const FARTHEST: f32 = 1e24;

pub(crate) fn view_of(world: &World) -> Result<View, RenderError> {
    let settings = world.resource::<RenderSettings>();
    let size = settings.size;
    if size.min_element() == 0 || size.max_element() > LONGEST_SIDE {
        return Err(RenderError::ImageSize { width: size.x, height: size.y });
    }
    let (camera, placement) = world
        .get_resource::<ActiveCamera>()
        .and_then(|active| {
            world.get::<Camera>(active.0).zip(world.get::<WorldFromObject>(active.0))
        })
        .ok_or(RenderError::NoCamera)?;
    let (half_height, orthographic) = match camera.projection {
        Projection::Perspective { fov_y } => ((fov_y / 2.0).tan(), false),
        Projection::Orthographic { half_height } => (half_height, true),
    };
    let most_bounces = match (settings.show, settings.integrator) {
        (Some(_), _) => 0,
        (None, Integrator::Classic) => 1,
        (None, Integrator::Path) => PATH_BOUNCES - 1,
    };
    let origin = world.resource::<Origin>();
    Ok(View {
        world_from_camera: rows(&origin.recenter(&without_scale(placement.0))),
        size,
        half_extent: half_height * Vec2::new(size.x as f32 / size.y as f32, 1.0),
        near: camera.near.max(0.0),
        far: camera.far.min(FARTHEST),
        aperture_radius: camera.lens.map_or(0.0, |lens| lens.aperture_radius),
        focus_distance: camera.lens.map_or(1.0, |lens| lens.focus_distance),
        orthographic: orthographic.into(),
        pixel_filter: match settings.filter {
            PixelFilter::Box => FILTER_BOX,
            PixelFilter::Gaussian => FILTER_GAUSSIAN,
            PixelFilter::BlackmanHarris => FILTER_BLACKMAN_HARRIS,
            PixelFilter::Centre => FILTER_CENTRE,
        },
        seed: settings.seed as u32 ^ ((settings.seed >> 32) as u32).wrapping_mul(0x9e37_79b9),
        max_bounces: settings.max_bounces.min(most_bounces),
        root: geometry::root(world),
        ground_height: settings.ground.map_or(-FARTHEST, |height| (height - origin.0.y) as f32),
        backdrop: if let Backdrop::Plain(color) = settings.backdrop { color } else { Vec3::ONE },
        padding: [0; 3],
    })
}

/// Sets the flags of what lies behind the scene.
pub(crate) fn define(world: &World, defines: &mut Defines) {
    let settings = world.resource::<RenderSettings>();
    let has_matte = settings.backdrop != Backdrop::Environment;
    let has_ground = settings.ground.is_some() && settings.show.is_none();
    defines.flag("HAS_MATTE", has_matte);
    defines.flag("HAS_GROUND", has_ground);
    defines.flag("STAGES_BACKDROP", has_matte || has_ground);
}

/// Keeps the position, the view direction and which way is up.
fn without_scale(transform: DAffine3) -> DAffine3 {
    let back = transform.z_axis.normalize_or(DVec3::Z);
    let level = ParentFromObject::looking_at(back, DVec3::ZERO).0.x_axis;
    let right = transform.y_axis.cross(back).normalize_or(level);
    DAffine3 { matrix3: DMat3::from_cols(right, back.cross(right), back), ..transform }
}
