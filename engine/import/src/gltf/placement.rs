//! Meshes on nodes: shared, instanced by `EXT_mesh_gpu_instancing`, morphed or skinned.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use alhazen_scene::{
    Mesh, MeshInstance, MorphWeights, Name, ParentFromObject, Pose, RestMesh, Skin, Variants,
};
use bevy_ecs::prelude::*;
use glam::{DAffine3, DQuat, Mat4, Vec4};

use super::asset::Asset;
use super::fault::{Result, Within, ensure, find, label};
use super::geometry::Geometry;
use super::hierarchy::Hierarchy;
use super::limits;
use super::nodes::Nodes;
use super::primitive::Primitive;
use super::schema::{Attributes, name_or_number};
use super::spawner::{BYTES_PER_ENTITY, Spawner};
use super::wardrobe::Wardrobe;

/// A deforming mesh's own position, normal and tangent.
const BYTES_PER_POSED_VERTEX: usize = 40;

/// A mesh on a node of the scene.
pub struct Placement {
    pub node: usize,
    pub mesh: usize,
    /// The copies that are drawn instead of the one, relative to the node.
    pub instances: Option<Vec<DAffine3>>,
}

pub fn read_all(asset: &Asset, hierarchy: &Hierarchy) -> Result<Vec<Placement>> {
    let json = &asset.json;
    let mut instance_count = 0;
    let mut read = |node: usize, mesh: usize| {
        find("mesh", &json.meshes, mesh)?;
        let instancing = json.nodes[node].extensions.instancing.as_ref();
        let instances =
            (instancing.filter(|instancing| !instancing.attributes.is_empty())).map(|instancing| {
                read_instances(asset, node, &instancing.attributes, &mut instance_count)
            });
        Ok(Placement { node, mesh, instances: instances.transpose()? })
    };
    let in_scene = hierarchy.order.iter().copied().filter(|&node| hierarchy.in_scene[node]);
    in_scene
        .filter_map(|node| {
            Some(read(node, json.nodes[node].mesh?).within(|| json.node_label(node)))
        })
        .collect()
}

fn read_instances(
    asset: &Asset,
    node: usize,
    attributes: &Attributes,
    total: &mut u64,
) -> Result<Vec<DAffine3>> {
    let accessors = (attributes.iter())
        .map(|(name, &index)| Ok((name.as_str(), asset.accessor(index).within(|| name.clone())?)))
        .collect::<Result<HashMap<_, _>>>()?;
    let count = accessors.values().map(|accessor| accessor.count).max().unwrap_or(0);
    let same_counts = accessors.values().all(|accessor| accessor.count == count);
    ensure!(same_counts, "its instance attributes do not all have {count} values");
    *total += count as u64;
    limits::check("instances", *total, limits::INSTANCES)?;
    asset.budget.spend(count, BYTES_PER_ENTITY)?;

    let columns = [("TRANSLATION", Vec4::ZERO), ("ROTATION", Vec4::W), ("SCALE", Vec4::ONE)]
        .map(|(name, absent)| (accessors.get(name), absent));
    let transform = |instance| {
        let [translation, rotation, scale] = columns
            .map(|(column, absent)| column.map_or(absent, |c| c.vector(instance, 0.0)).as_dvec4());
        let rotation = DQuat::from_vec4(rotation);
        DAffine3::from(Pose {
            translation: translation.truncate(),
            rotation,
            scale: scale.truncate(),
        })
    };
    let mut instances: Vec<DAffine3> = (0..count).map(transform).collect();
    instances.retain(DAffine3::is_finite);
    if instances.len() < count {
        let node = asset.json.node_label(node);
        asset.warn(format!("{node}: instances whose transform is not finite are skipped"));
    }
    Ok(instances)
}

/// What nodes share, made when the first of them needs it.
struct Placer<'a, 'w> {
    spawner: &'a mut Spawner<'w>,
    asset: &'a Asset,
    geometry: &'a Geometry,
    wardrobe: &'a mut Wardrobe,
    nodes: &'a mut Nodes,
    still_meshes: Vec<Option<Entity>>,
    rest_meshes: Vec<Option<RestMesh>>,
    materials: HashMap<usize, Variants>,
    skins: HashMap<usize, Skin>,
}

pub fn spawn_all(
    spawner: &mut Spawner,
    asset: &Asset,
    placements: Vec<Placement>,
    geometry: &Geometry,
    wardrobe: &mut Wardrobe,
    nodes: &mut Nodes,
) -> Result<()> {
    let shapes = geometry.shapes.len();
    let (still_meshes, rest_meshes) = (vec![None; shapes], vec![None; shapes]);
    let (materials, skins) = Default::default();
    let mut placer = Placer {
        spawner,
        asset,
        geometry,
        wardrobe,
        nodes,
        still_meshes,
        rest_meshes,
        materials,
        skins,
    };
    placements.into_iter().try_for_each(|placement| {
        let node = placement.node;
        placer.place(placement).within(|| asset.json.node_label(node))
    })
}

impl Placer<'_, '_> {
    fn place(&mut self, placement: Placement) -> Result<()> {
        let primitives = &self.geometry.shapes[self.geometry.shape_of_mesh[&placement.mesh]];
        if primitives.is_empty() {
            return Ok(());
        }
        let variants = match self.materials.entry(placement.mesh) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => slot
                .insert(self.wardrobe.dress(
                    self.spawner,
                    self.asset,
                    placement.mesh,
                    primitives,
                )?)
                .clone(),
        };
        let skin = self.skin(&placement, primitives)?;
        let mesh = self.mesh(&placement, skin.is_some())?;
        let instance = MeshInstance { mesh, materials: variants.stored.clone() };
        let node = self.nodes.entities[placement.node].expect("a node of the scene has an entity");

        let has_variants = !variants.named.is_empty();
        if let Some(transforms) = placement.instances {
            let copies = (transforms.into_iter())
                .map(|transform| (instance.clone(), ParentFromObject(transform), ChildOf(node)));
            if has_variants {
                self.spawner.spawn_batch(copies.map(|copy| (copy, variants.clone())));
            } else {
                self.spawner.spawn_batch(copies);
            }
            return Ok(());
        }
        let mut entity = match skin {
            Some(skin) => self.spawner.spawn((skin, ChildOf(node))),
            None => self.spawner.world.entity_mut(node),
        };
        entity.insert(instance);
        if has_variants {
            entity.insert(variants);
        }
        Ok(())
    }

    /// The shared mesh, or one of the node's own if it deforms.
    fn mesh(&mut self, placement: &Placement, skinned: bool) -> Result<Entity> {
        let json = &self.asset.json;
        let mesh = &json.meshes[placement.mesh];
        let name = || Name::new(name_or_number("mesh", placement.mesh, mesh.name.as_deref()));
        let shape = self.geometry.shape_of_mesh[&placement.mesh];
        let parts = self.geometry.shapes[shape].iter().map(|primitive| &primitive.rest);
        let target_count = parts.clone().map(|rest| rest.targets.len()).max().unwrap_or(0);
        let mut weights =
            json.nodes[placement.node].weights.as_ref().unwrap_or(&mesh.weights).clone();
        weights.resize(target_count, 0.0);
        let morphs = weights.iter().any(|&weight| weight != 0.0 || !json.animations.is_empty());

        if !(skinned || morphs) {
            return Ok(*self.still_meshes[shape].get_or_insert_with(|| {
                let parts = parts.map(|rest| rest.part.clone()).collect();
                self.spawner.spawn((Mesh { parts }, name())).id()
            }));
        }
        let vertex_count: usize = parts.clone().map(|rest| rest.part.positions.len()).sum();
        self.asset.budget.spend(vertex_count + target_count, BYTES_PER_POSED_VERTEX)?;
        let at_rest = Mesh { parts: parts.clone().map(|rest| rest.part.clone()).collect() };
        let rest =
            self.rest_meshes[shape].get_or_insert_with(|| RestMesh(parts.cloned().collect()));
        let entity =
            self.spawner.spawn((at_rest, rest.clone(), MorphWeights(weights), name())).id();
        self.nodes.morphs.insert(placement.node, (entity, target_count));
        Ok(entity)
    }

    fn skin(&mut self, placement: &Placement, primitives: &[Primitive]) -> Result<Option<Skin>> {
        let json = &self.asset.json;
        let Some(index) = json.nodes[placement.node].skin else { return Ok(None) };
        let warn =
            |what: &str| self.asset.warn(format!("{}: {what}", json.node_label(placement.node)));
        let mut sets =
            primitives.iter().flat_map(|primitive| &primitive.rest.influences).peekable();
        if sets.peek().is_none() {
            warn("its skin is ignored, since its mesh has no joints and weights");
            return Ok(None);
        }
        if placement.instances.is_some() {
            warn("its skin is ignored, since glTF does not define one for instances");
            return Ok(None);
        }
        let skin = match self.skins.entry(index) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(slot) => {
                let name = || label("skin", index, json.skins[index].name.as_deref());
                slot.insert(read_skin(self.asset, index, self.nodes).within(name)?).clone()
            }
        };
        self.asset.budget.spend(skin.joints.len(), size_of::<Mat4>())?;
        let mut pairs =
            sets.flat_map(|set| set.iter()).flat_map(|i| i.joints.into_iter().zip(i.weights));
        if pairs.any(|(joint, weight)| weight > 0.0 && usize::from(joint) >= skin.joints.len()) {
            warn("its mesh has weights for joints that its skin lacks; they are ignored");
        }
        Ok(Some(skin))
    }
}

fn read_skin(asset: &Asset, index: usize, nodes: &Nodes) -> Result<Skin> {
    let json = &asset.json.skins[index];
    let mut inverse_binds = vec![DAffine3::IDENTITY; json.joints.len()];
    if let Some(accessor) = json.inverse_bind_matrices {
        let numbers = asset.numbers(accessor.value(), 16)?;
        let matrices = numbers.as_chunks().0;
        let (found, needed) = (matrices.len(), inverse_binds.len());
        ensure!(found >= needed, "it has {found} inverse bind matrices for {needed} joints");
        for (inverse_bind, columns) in inverse_binds.iter_mut().zip(matrices) {
            *inverse_bind = DAffine3::from_mat4(Mat4::from_cols_array(columns).as_dmat4());
        }
    }
    let joints = json
        .joints
        .iter()
        .map(|joint| nodes.entities[joint.value()].expect("a joint has an entity"));
    Ok(Skin { joints: joints.zip(inverse_binds).collect::<Arc<_>>() })
}
