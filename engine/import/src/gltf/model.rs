//! A loaded glTF file, and further copies of it.

use std::path::PathBuf;

use alhazen_scene::{Animation, MeshInstance, ParentFromObject, RestMesh, Skin};
use bevy_ecs::entity::{EntityCloner, EntityHashMap};
use bevy_ecs::prelude::*;

/// What a glTF file added to a world.
#[derive(Clone, Debug)]
pub struct Model {
    /// The parent of the scene's nodes. Its transform places the model.
    pub root: Entity,
    /// The placed cameras, in the file's order. Each has a `Name`, and its node for a parent.
    pub cameras: Vec<Entity>,
    /// The file's materials in order, then the default one and unlit twins for points and lines,
    /// where something wears them. Each has a `Name`.
    pub materials: Vec<Entity>,
    /// The animations in order. Each has a `Name`.
    pub animations: Vec<Entity>,
    /// The names of the material variants.
    pub variants: Vec<String>,
    /// The names of all scenes in the file.
    pub scenes: Vec<String>,
    /// The extensions that the file declares.
    pub extensions: Vec<String>,
    /// The canonical path of each file that the model names, read or not, the model's own first.
    pub files: Vec<PathBuf>,
    /// Those of them that it may read: regular files under the asset root.
    pub sources: Vec<PathBuf>,
    /// What was repaired or skipped. Loading has logged these already.
    pub warnings: Vec<String>,
}

impl Model {
    /// Places another copy at the origin and returns its root. It shares still meshes, materials
    /// and images with this one, and the same animations move it.
    pub fn instantiate(&self, world: &mut World) -> Entity {
        let mut builder = EntityCloner::build_opt_out(world);
        builder.deny::<(ChildOf, Children)>();
        let mut cloner = builder.finish();

        let mut copies = EntityHashMap::default();
        let mut pending = vec![(self.root, None)];
        while let Some((original, parent)) = pending.pop() {
            let copy = cloner.spawn_clone(world, original);
            copies.insert(original, copy);
            if let Some(parent) = parent {
                world.entity_mut(copy).insert(ChildOf(parent));
            }
            if let Some(mesh) = world.get::<MeshInstance>(copy).map(|instance| instance.mesh)
                && world.get::<RestMesh>(mesh).is_some()
            {
                let own = *copies.entry(mesh).or_insert_with(|| cloner.spawn_clone(world, mesh));
                world.get_mut::<MeshInstance>(copy).expect("it was just read").mesh = own;
            }
            let children = world.get::<Children>(original).into_iter().flatten();
            pending.extend(children.rev().map(|&child| (child, Some(copy))));
        }
        self.connect(world, &copies);
        let root = copies[&self.root];
        world.entity_mut(root).insert(ParentFromObject::default());
        root
    }

    /// Binds copied skins to the copied joints, and has each channel drive its target's copy too.
    fn connect(&self, world: &mut World, copies: &EntityHashMap<Entity>) {
        for &copy in copies.values() {
            if let Some(mut skin) = world.get_mut::<Skin>(copy) {
                let copied = |joint| copies.get(&joint).copied().unwrap_or(joint);
                skin.joints =
                    skin.joints.iter().map(|&(joint, bind)| (copied(joint), bind)).collect();
            }
        }
        for &animation in &self.animations {
            if let Some(mut animation) = world.get_mut::<Animation>(animation) {
                animation.drive_copies(copies);
            }
        }
    }
}
