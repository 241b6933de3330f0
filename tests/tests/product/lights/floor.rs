//! A white Lambertian floor at y = 0, and a light meter on it.

use std::f32::consts::PI;

use alhazen_render::{Motion, Renderer};
use alhazen_scene::shapes::Shape;
use alhazen_scene::{Material, ParentFromObject};
use alhazen_tests::stage::{Picture, Stage};
use bevy_ecs::prelude::*;
use glam::{DVec3, UVec2, Vec3};

use super::scaled_at;

const SAMPLES: u32 = 256;

pub struct Floor {
    pub renderer: Renderer,
    camera: Entity,
}

impl Floor {
    /// The floor, in the dark. Only direct light is rendered.
    pub fn new() -> Self {
        let mut stage = Stage { motion: Motion::Live, ..Stage::default() };
        stage.add(
            Shape::Plane.mesh(),
            Material::lambertian(Vec3::ONE),
            scaled_at([20.0; 3], [0.0; 3]),
        );
        let camera = stage.look_parallel(DVec3::Y, DVec3::ZERO, 1e-4);
        stage.settings().size = UVec2::splat(8);
        stage.settings().max_bounces = 1;
        Self { renderer: stage.renderer(), camera }
    }

    pub fn world(&mut self) -> &mut World {
        self.renderer.world_mut()
    }

    /// The pixels of a narrow view from just above the floor at `from`.
    pub fn look(&mut self, from: Vec3, direction: Vec3) -> Vec<Vec3> {
        let (camera, from) = (self.camera, from.as_dvec3() + 0.01 * DVec3::Y);
        self.world()
            .entity_mut(camera)
            .insert(ParentFromObject::looking_at(from, from + direction.as_dvec3()));
        Picture::take(&mut self.renderer, SAMPLES).pixels
    }

    /// In lux, as the mean of the colour channels.
    pub fn illuminance(&mut self, point: Vec3) -> f32 {
        let pixels = self.look(point, Vec3::NEG_Y);
        PI * pixels.iter().sum::<Vec3>().element_sum() / (3 * pixels.len()) as f32
    }
}

/// The illuminance on the floor from a level rectangle of radiance 1, by Lambert's formula.
pub fn from_rectangle(point: Vec3, center: Vec3, half_x: f32, half_z: f32) -> f32 {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, z)| {
        (center + Vec3::new(x * half_x, 0.0, z * half_z) - point).as_dvec3().normalize()
    });
    let edges = (0..4).map(|i| (corners[i], corners[(i + 1) % 4]));
    (edges.map(|(a, b)| a.angle_between(b) * a.cross(b).normalize().y).sum::<f64>() / 2.0).abs()
        as f32
}

/// The illuminance on the floor from a point light of one candela.
pub fn from_point(point: Vec3, position: Vec3) -> f32 {
    position.y / position.distance(point).powi(3)
}
