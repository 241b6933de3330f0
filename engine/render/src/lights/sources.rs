//! Finds the world's lights and emitters, and notices when they change.

use alhazen_gpu::GpuError;
use alhazen_scene::{
    Displaced, Image, Light, Material, Mesh, MeshInstance, Shown, TextureSlot, WorldFromObject,
};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::emitter::{Emitter, emits};
use super::glow::Glow;
use super::layout::{Layout, PlacedEmitter};
use super::punctual::PunctualLights;
use super::shaded::GlowMeter;
use crate::Origin;
use crate::geometry::Parts;
use crate::shading::Reach;

/// What makes an [`Emitter`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct EmitterKey {
    mesh: Entity,
    part: usize,
    material: Entity,
}

/// What the tables were last built from, and the work that the next build can reuse.
#[derive(Resource, Default)]
pub(super) struct Sources {
    /// Each with the image of its emissive texture.
    emitters: FxHashMap<EmitterKey, (Emitter, Option<Entity>)>,
    /// The instances that emit, each with its first placed part.
    instances: EntityHashMap<u32>,
    /// Whether the tables are behind the world.
    pub(super) stale: bool,
}

/// Each emitter, with the index and the transform of every placed part that shows it.
type Placements = Vec<(EmitterKey, Vec<(u32, Affine3A)>)>;

type ShadedMaterials<'w, 's> = Query<'w, 's, (&'static Material, Option<&'static Reach>)>;

type Moved<T> =
    (With<T>, Or<(Changed<T>, Changed<Reach>, Changed<WorldFromObject>, Changed<Shown>)>);

/// The entities whose `T` was added, changed or removed.
#[derive(SystemParam)]
pub(super) struct Edited<'w, 's, T: Component> {
    changed: Query<'w, 's, Entity, Changed<T>>,
    removed: RemovedComponents<'w, 's, T>,
}

impl<T: Component> Edited<'_, '_, T> {
    fn read(&mut self) -> impl Iterator<Item = Entity> {
        self.changed.iter().chain(self.removed.read())
    }
}

/// Forgets the emitters whose mesh, material or image was edited.
pub(super) fn watch_assets(
    mut meshes: Edited<Mesh>,
    mut images: Edited<Image>,
    mut edited_materials: Edited<Material>,
    mut reaches: Edited<Reach>,
    materials: ShadedMaterials,
    mut sources: ResMut<Sources>,
) {
    let mut edited: EntityHashSet = edited_materials.read().chain(reaches.read()).collect();
    sources.stale |= materials.iter_many(&edited).flatten().any(emits);
    edited.extend(meshes.read().chain(images.read()));
    let count = sources.emitters.len();
    sources.emitters.retain(|key, (_, image)| {
        ![key.mesh, key.material].iter().chain(image.iter()).any(|entity| edited.contains(entity))
    });
    sources.stale |= sources.emitters.len() < count;
}

/// Notices a punctual light that was edited, moved, hidden or removed.
pub(super) fn watch_lights(
    moved: Query<(), Moved<Light>>,
    mut removed: RemovedComponents<Light>,
    origin: Res<Origin>,
    mut sources: ResMut<Sources>,
) {
    sources.stale |= removed.read().count() > 0 || !moved.is_empty() || origin.is_changed();
}

/// Notices the same of an instance that emits or did, and when its parts are numbered anew.
pub(super) fn watch_instances(
    moved: Query<(Entity, &MeshInstance), Moved<MeshInstance>>,
    materials: ShadedMaterials,
    parts: Res<Parts>,
    mut sources: ResMut<Sources>,
) {
    sources.stale = sources.stale
        || sources.instances.iter().any(|(&entity, &first)| parts.first(entity) != Some(first))
        || moved.iter().any(|(entity, instance)| {
            sources.instances.contains_key(&entity)
                || materials.iter_many(instance.materials.iter()).flatten().any(emits)
        });
}

/// Finds the parts that emit, and forgets the emitters that are no longer shown.
pub(super) fn place(
    instances: Query<(Entity, &MeshInstance, Option<&Displaced>, &WorldFromObject)>,
    materials: ShadedMaterials,
    (parts, origin): (Res<Parts>, Res<Origin>),
    mut sources: ResMut<Sources>,
) -> Placements {
    let mut placements = FxHashMap::<EmitterKey, Vec<(u32, Affine3A)>>::default();
    sources.instances.clear();
    for (entity, instance, displaced, world_from_object) in &instances {
        for (part, &material) in instance.materials.iter().enumerate() {
            if materials.get(material).is_ok_and(emits)
                && let Some(first) = parts.first(entity)
            {
                sources.instances.insert(entity, first);
                let placement = (first + part as u32, origin.recenter(&world_from_object.0));
                placements
                    .entry(EmitterKey { mesh: instance.drawn_mesh(displaced), part, material })
                    .or_default()
                    .push(placement);
            }
        }
    }
    let placements: Vec<_> = placements.into_iter().collect();
    sources.emitters.retain({
        let used: rustc_hash::FxHashSet<EmitterKey> =
            placements.iter().map(|(key, _)| *key).collect();
        move |key, _| used.contains(key)
    });
    placements
}

/// Makes the emitters whose shaders decide their light.
pub(super) fn measure_shaded(world: &mut World, placements: &Placements) -> Result<(), GpuError> {
    world.resource_scope(|world, mut meter: Mut<GlowMeter>| {
        for (key, placed) in placements {
            let part = world.get::<Mesh>(key.mesh).and_then(|mesh| mesh.parts.get(key.part));
            if let Some((part, material)) = part.zip(world.get::<Material>(key.material))
                && Reach::of(world.get(key.material)).decides_emission(material)
                && !world.resource::<Sources>().emitters.contains_key(key)
            {
                let emitter = meter.measure(world, part, material, placed)?;
                let image = material.textures.get(&TextureSlot::Emissive).map(|map| map.image);
                world.resource_mut::<Sources>().emitters.insert(*key, (emitter, image));
            }
        }
        Ok(())
    })
}

/// Lays out all that gives light.
pub(super) fn gather(
    In(mut placements): In<Placements>,
    lights: Query<(&Light, Option<&Reach>, &WorldFromObject, &Shown)>,
    (meshes, materials, images): (Query<&Mesh>, Query<&Material>, Query<&Image>),
    origin: Res<Origin>,
    mut sources: ResMut<Sources>,
) -> Layout {
    let mut punctual = PunctualLights::default();
    for (light, reach, world_from_light, _) in lights.iter().filter(|(.., shown)| shown.0) {
        punctual.add(light, Reach::of(reach), &origin.recenter(&world_from_light.0));
    }

    // By image, so that one table of brightness at a time serves all emitters that read it.
    let image_of = |key: &EmitterKey| {
        Some(materials.get(key.material).ok()?.textures.get(&TextureSlot::Emissive)?.image)
    };
    placements.sort_by_cached_key(|(key, placed)| (image_of(key), placed[0].0));
    for same_image in placements.chunk_by(|a, b| image_of(&a.0) == image_of(&b.0)) {
        let image = image_of(&same_image[0].0);
        let glow = std::cell::LazyCell::new(|| images.get(image?).ok().map(Glow::new));
        for (key, _) in same_image {
            let part = meshes.get(key.mesh).ok().and_then(|mesh| mesh.parts.get(key.part));
            if let (Some(part), Ok(material)) = (part, materials.get(key.material)) {
                sources
                    .emitters
                    .entry(*key)
                    .or_insert_with(|| (Emitter::new(part, material, glow.as_ref()), image));
            }
        }
    }

    let placed = placements.into_iter().filter_map(|(key, placements)| {
        Some(PlacedEmitter { emitter: &sources.emitters.get(&key)?.0, placements })
    });
    Layout::new(&punctual, placed.collect())
}

#[cfg(test)]
mod tests {
    use alhazen_scene::{ParentFromObject, new_world, update};
    use glam::Vec3;

    use super::*;
    use crate::run;

    fn is_noticed(world: &mut World) -> bool {
        update(world);
        run(world, watch_assets);
        run(world, watch_lights);
        run(world, watch_instances);
        std::mem::take(&mut world.resource_mut::<Sources>().stale)
    }

    #[test]
    fn only_what_gives_light_makes_the_tables_stale() {
        let mut world = new_world();
        world.init_resource::<Origin>();
        world.init_resource::<Parts>();
        world.init_resource::<Sources>();
        let mesh = world.spawn(Mesh::default()).id();
        let [paint, glow] = [Material::default(), Material::emitter(Vec3::ONE)]
            .map(|material| world.spawn(material).id());
        let [wall, lamp] =
            [paint, glow].map(|material| world.spawn(MeshInstance::new(mesh, material)).id());
        assert!(is_noticed(&mut world));

        world.get_mut::<ParentFromObject>(wall).unwrap().0.translation.x = 1.0;
        world.get_mut::<Material>(paint).unwrap().roughness = 0.5;
        assert!(!is_noticed(&mut world));
        world.get_mut::<ParentFromObject>(lamp).unwrap().0.translation.x = 1.0;
        assert!(is_noticed(&mut world));
        world.resource_mut::<Origin>().0.x = 100.0;
        assert!(is_noticed(&mut world));
    }
}
