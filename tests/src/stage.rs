//! Small scenes built in code, and the pictures that they give.

use std::sync::Arc;

use alhazen_render::{Motion, Renderer};
use alhazen_scene::{
    ActiveCamera, Camera, Environment, EnvironmentMap, Image, Light, Material, Mesh, MeshInstance,
    MeshPart, ParentFromObject, PixelFilter, Projection, RenderSettings, Texture, new_world,
};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DVec3, UVec2, Vec3};

/// A scene under construction: 16x16 pixels under a box filter, black until it is lit.
pub struct Stage {
    /// For whatever the methods do not cover.
    pub world: World,
    /// [`Motion::Still`] unless changed.
    pub motion: Motion,
}

impl Default for Stage {
    fn default() -> Self {
        let mut world = new_world();
        let (size, filter, traversal) = (UVec2::splat(16), PixelFilter::Box, crate::traversal());
        world.insert_resource(RenderSettings {
            size,
            filter,
            traversal,
            ..RenderSettings::default()
        });
        Self { world, motion: Motion::Still }
    }
}

impl Stage {
    /// Places a mesh of one part, and returns the instance.
    pub fn add(&mut self, part: MeshPart, material: Material, placement: DAffine3) -> Entity {
        let mesh = self.world.spawn(Mesh::from(part)).id();
        let material = self.world.spawn(material).id();
        self.world.spawn((MeshInstance::new(mesh, material), ParentFromObject(placement))).id()
    }

    /// Places a light at `from`, aimed at `at`.
    pub fn light(&mut self, light: Light, from: DVec3, at: DVec3) -> Entity {
        self.world.spawn((light, ParentFromObject::looking_at(from, at))).id()
    }

    /// The same radiance from every direction.
    pub fn sky(&mut self, radiance: f32) {
        let map = EnvironmentMap::constant(Vec3::splat(radiance));
        self.world.insert_resource(Environment::from(map));
    }

    /// A texture of one texel.
    pub fn flat_texture(&mut self, texel: [u8; 4]) -> Texture {
        Texture::new(
            self.world.spawn(Image { width: 1, height: 1, texels: Arc::new([texel]) }).id(),
        )
    }

    /// Takes the picture with a perspective camera.
    pub fn look(&mut self, from: DVec3, at: DVec3, fov_degrees: f32) -> Entity {
        self.camera(Camera::perspective(fov_degrees.to_radians()), from, at)
    }

    /// Takes the picture with an orthographic camera.
    pub fn look_parallel(&mut self, from: DVec3, at: DVec3, half_height: f32) -> Entity {
        let projection = Projection::Orthographic { half_height };
        self.camera(Camera { projection, ..Camera::perspective(1.0) }, from, at)
    }

    /// Takes the picture with any camera.
    pub fn camera(&mut self, camera: Camera, from: DVec3, at: DVec3) -> Entity {
        let camera = self.world.spawn((camera, ParentFromObject::looking_at(from, at))).id();
        self.world.insert_resource(ActiveCamera(camera));
        camera
    }

    /// The settings, to be changed.
    pub fn settings(&mut self) -> Mut<'_, RenderSettings> {
        self.world.resource_mut()
    }

    /// A renderer on the tests' device.
    pub fn renderer(self) -> Renderer {
        Renderer::new(&crate::device(), self.world, self.motion).unwrap()
    }

    /// The picture after `samples` samples.
    pub fn render(self, samples: u32) -> Picture {
        Picture::take(&mut self.renderer(), samples)
    }
}

/// Linear radiance, in rows from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Width and height.
    pub size: UVec2,
    /// All finite.
    pub pixels: Vec<Vec3>,
}

impl Picture {
    /// Renders up to `samples` samples.
    pub fn take(renderer: &mut Renderer, samples: u32) -> Self {
        renderer.render(samples).unwrap_or_else(|error| panic!("{error}"));
        let pixels = renderer.film().radiance().unwrap();
        assert!(pixels.iter().all(|pixel| pixel.is_finite()), "the picture is not finite");
        Self { size: renderer.film().size(), pixels }
    }

    /// One pixel.
    pub fn at(&self, x: u32, y: u32) -> Vec3 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// The mean of all pixels.
    pub fn mean(&self) -> Vec3 {
        let sum: DVec3 = self.pixels.iter().map(|pixel| pixel.as_dvec3()).sum();
        (sum / self.pixels.len() as f64).as_vec3()
    }

    /// The least and the greatest value of any channel.
    pub fn range(&self) -> (f32, f32) {
        self.pixels.iter().fold((f32::INFINITY, f32::NEG_INFINITY), |(least, most), pixel| {
            (least.min(pixel.min_element()), most.max(pixel.max_element()))
        })
    }

    /// The mean absolute difference from another picture, relative to this one's mean.
    pub fn difference(&self, other: &Self) -> f32 {
        assert_eq!(self.size, other.size);
        let pairs = self.pixels.iter().zip(&other.pixels);
        let sum: f32 = pairs.map(|(a, b)| (*a - *b).abs().element_sum()).sum();
        sum / self.pixels.len() as f32 / self.mean().element_sum()
    }
}

/// Asserts that every channel is within `tolerance` times its expected value.
#[track_caller]
pub fn assert_close(actual: Vec3, expected: Vec3, tolerance: f32, what: impl std::fmt::Debug) {
    let within = (actual - expected).abs().cmple(expected.abs() * tolerance + 1e-7).all();
    assert!(within, "{what:?}: {actual} is not within {}% of {expected}", 100.0 * tolerance);
}
