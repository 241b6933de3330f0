//! What a scene contains.

use std::collections::BTreeSet;
use std::fmt;

use alhazen_render::materials_by_id;
use alhazen_scene::{
    Animation, Camera, Image, Light, Mesh, MeshInstance, Projection, Shown, world_bounds,
};
use bevy_ecs::prelude::*;
use glam::DVec3;
use serde::Serialize;

use crate::Scene;

/// An inventory of a [`Scene`], to be printed or serialised. Lists are in the order of the indices
/// that settings take.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    cameras: Vec<CameraSummary>,
    animations: Vec<AnimationSummary>,
    materials: Vec<String>,
    variants: Vec<String>,
    scenes: Vec<String>,
    extensions: BTreeSet<String>,
    counts: Counts,
    bounds: Option<Corners>,
}

#[derive(Clone, Debug, Serialize)]
struct CameraSummary {
    name: String,
    projection: &'static str,
}

#[derive(Clone, Debug, Serialize)]
struct AnimationSummary {
    name: String,
    seconds: f32,
}

#[derive(Clone, Debug, Serialize)]
struct Counts {
    meshes: usize,
    instances: usize,
    /// In all instances that are shown.
    triangles: usize,
    /// With each mesh counted once.
    unique_triangles: usize,
    vertices: usize,
    images: usize,
    lights: usize,
}

#[derive(Clone, Debug, Serialize)]
struct Corners {
    min: DVec3,
    max: DVec3,
}

impl Summary {
    /// Takes stock of a scene as it is posed.
    pub fn of(scene: &mut Scene) -> Self {
        let counts = Counts::of(&mut scene.world);
        let bounds = world_bounds(&mut scene.world).map(|b| Corners { min: b.min, max: b.max });
        let materials = materials_by_id(&scene.world);

        let (world, models) = (&scene.world, || scene.models.iter());
        let name = |entity| scene.name(entity).to_owned();
        let camera = |&entity| {
            let projection = match world.get::<Camera>(entity).map(|camera| camera.projection) {
                Some(Projection::Orthographic { .. }) => "orthographic",
                _ => "perspective",
            };
            CameraSummary { name: name(entity), projection }
        };
        let animation = |entity| {
            let seconds = world.get::<Animation>(entity).map_or(0.0, Animation::duration) as f32;
            AnimationSummary { name: name(entity), seconds }
        };
        Self {
            cameras: scene.cameras.iter().map(camera).collect(),
            animations: scene.animations().into_iter().map(animation).collect(),
            materials: materials.into_iter().map(name).filter(|name| !name.is_empty()).collect(),
            variants: models().flat_map(|model| model.variants.clone()).collect(),
            scenes: models().flat_map(|model| model.scenes.clone()).collect(),
            extensions: models().flat_map(|model| model.extensions.clone()).collect(),
            counts,
            bounds,
        }
    }
}

impl Counts {
    fn of(world: &mut World) -> Self {
        let (mut meshes, mut instances) =
            (world.query::<&Mesh>(), world.query::<(&MeshInstance, &Shown)>());
        let shown = instances.iter(world).filter(|(_, shown)| shown.0);
        let shown: Vec<_> =
            shown.filter_map(|(instance, _)| world.get::<Mesh>(instance.mesh)).collect();
        Self {
            meshes: meshes.iter(world).count(),
            instances: shown.len(),
            triangles: shown.into_iter().map(Mesh::triangle_count).sum(),
            unique_triangles: meshes.iter(world).map(Mesh::triangle_count).sum(),
            vertices: meshes
                .iter(world)
                .flat_map(|mesh| &mesh.parts)
                .map(|part| part.positions.len())
                .sum(),
            images: world.query::<&Image>().iter(world).count(),
            lights: world.query::<&Light>().iter(world).count(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Counts { meshes, instances, triangles, unique_triangles, vertices, images, lights } =
            self.counts;
        writeln!(f, "Meshes      {meshes} ({unique_triangles} triangles, {vertices} vertices)")?;
        writeln!(f, "Instances   {instances} ({triangles} triangles)")?;
        writeln!(f, "Images      {images}")?;
        writeln!(f, "Lights      {lights}")?;
        if let Some(Corners { min, max }) = self.bounds {
            writeln!(f, "Bounds      {min:.4} to {max:.4}")?;
        }
        let numbered = |(index, item): (usize, String)| format!("{index}: {item}");
        let quoted = |name: &String| format!("{name:?}");
        let cameras = self.cameras.iter().map(|it| format!("{:?}, {}", it.name, it.projection));
        let animations =
            self.animations.iter().map(|it| format!("{:?}, {:.2} s", it.name, it.seconds));
        list(f, "Cameras", cameras.enumerate().map(numbered))?;
        list(f, "Animations", animations.enumerate().map(numbered))?;
        list(f, "Scenes", self.scenes.iter().map(quoted).enumerate().map(numbered))?;
        list(f, "Variants", self.variants.iter().map(quoted).enumerate().map(numbered))?;
        list(f, "Materials", self.materials.iter().map(quoted))?;
        list(f, "Extensions", self.extensions.iter().map(|name| name.escape_debug().to_string()))
    }
}

fn list(
    f: &mut fmt::Formatter,
    title: &str,
    mut items: impl Iterator<Item = String>,
) -> fmt::Result {
    writeln!(f, "{title:<12}{}", items.next().unwrap_or("none".into()))?;
    items.try_for_each(|item| writeln!(f, "{:<12}{item}", ""))
}
