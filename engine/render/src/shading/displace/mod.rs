//! Derives the meshes that are drawn in place of those whose materials subdivide or displace.
//!
//! A derived mesh is an ordinary [`Mesh`] entity, which the [`Displaced`] of its instances names.
//! The user's own components are left as they are.

mod displacer;
mod reshape;
mod subdivide;
#[cfg(test)]
mod tests;
mod weld;

use alhazen_gpu::Device;
use alhazen_scene::{Deforming, Displaced, Mesh, MeshInstance, MeshPart, Shader, Subdivide};
use alhazen_shaders::user::Stage;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use rustc_hash::{FxHashMap, FxHashSet};

use self::displacer::Displacer;
use self::subdivide::{Subdivided, subdivide};
use super::{Shaders, compile};
use crate::{Gpu, Origin, RenderError, geometry, materials, run};

/// The most triangles that subdivision may give one mesh. They take some gigabytes.
const MOST_TRIANGLES: u64 = 1 << 24;

/// What a derived mesh is made from. Instances that agree in it share one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recipe {
    mesh: Entity,
    parts: Vec<Treatment>,
}

/// What its material does to one part.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Treatment {
    levels: u32,
    /// The material, if its shader has a `displace`.
    displacer: Option<Entity>,
}

/// On the entity of a derived mesh.
#[derive(Component)]
struct Derived {
    recipe: Recipe,
    /// The mesh before its shaders, and `None` until the derived mesh has been made from that.
    rest: Option<Subdivided>,
}

/// Brings every derived mesh up to date.
pub(crate) fn sync(world: &mut World) -> Result<(), RenderError> {
    run(world, assign);
    run(world, derive)
}

/// Displaces the meshes of a world that has no renderer yet, so that a camera can frame them.
///
/// # Errors
/// If a shader or its mesh is wrong, or the device fails.
pub fn displace_ahead(device: &Device, world: &mut World) -> Result<(), RenderError> {
    if !world.contains_resource::<Shaders>() {
        let mut shaders = world.query::<&Shader>();
        let sources: FxHashSet<_> = shaders.iter(world).map(|shader| &shader.source).collect();
        let compiled = sources.into_iter().map(compile).collect::<Result<Vec<_>, _>>()?;
        if !compiled.iter().any(|shader| shader.stages().contains(&Stage::Displace)) {
            return Ok(());
        }
        world.insert_resource(Gpu(device.clone()));
        world.init_resource::<Origin>();
        materials::install(world, device)?;
        super::install(world, device)?;
    }
    let images_changed = materials::sync_images(world)?;
    super::sync(world, images_changed)?;
    sync(world)
}

#[derive(SystemParam)]
struct Treatments<'w, 's> {
    levels: Query<'w, 's, &'static Subdivide>,
    shaders: Res<'w, Shaders>,
}

impl Treatments<'_, '_> {
    fn recipe(&self, instance: &MeshInstance) -> Option<Recipe> {
        let parts = instance.materials.iter().map(|&material| Treatment {
            levels: self.levels.get(material).map_or(0, |levels| levels.0),
            displacer: self.shaders.has_stage(material, Stage::Displace).then_some(material),
        });
        let is_treated = parts.clone().any(|treatment| treatment != Treatment::default());
        is_treated.then(|| Recipe { mesh: instance.mesh, parts: parts.collect() })
    }
}

/// Points each instance at its derived mesh, and removes those that no instance needs.
fn assign(
    mut instances: Query<(Entity, &mut MeshInstance, Option<&Displaced>)>,
    derived: Query<(Entity, &Derived)>,
    meshes: Query<&Mesh>,
    treatments: Treatments,
    mut commands: Commands,
) {
    if derived.is_empty()
        && treatments.levels.is_empty()
        && !treatments.shaders.has(Stage::Displace)
    {
        return;
    }
    let mut known: FxHashMap<_, _> =
        derived.iter().map(|(entity, derived)| (derived.recipe.clone(), entity)).collect();
    let mut needed = FxHashSet::default();
    for (entity, mut instance, displaced) in &mut instances {
        // The geometry systems explain what is wrong with an instance that does not fit its mesh.
        let fits = |it: &Recipe| meshes.get(it.mesh).is_ok_and(|m| m.parts.len() == it.parts.len());
        let wanted = treatments.recipe(&instance).filter(fits).map(|recipe| {
            let spawn = |recipe: &Recipe| {
                commands
                    .spawn((Mesh::default(), Derived { recipe: recipe.clone(), rest: None }))
                    .id()
            };
            Displaced(*known.entry(recipe).or_insert_with_key(spawn))
        });
        needed.extend(wanted.map(|wanted| wanted.0));
        if wanted.as_ref() != displaced {
            instance.set_changed();
            match wanted {
                Some(wanted) => commands.entity(entity).insert(wanted),
                None => commands.entity(entity).remove::<Displaced>(),
            };
        }
    }
    for (entity, _) in derived.iter().filter(|(entity, _)| !needed.contains(entity)) {
        commands.entity(entity).despawn();
    }
}

/// Makes anew the derived meshes whose source or shaders have changed.
fn derive(
    mut derived: Query<(Entity, &mut Derived, &mut Mesh, Has<Deforming>)>,
    sources: Query<(NameOrEntity, Ref<Mesh>, Has<Deforming>), Without<Derived>>,
    (shaders, gpu): (Res<Shaders>, Res<Gpu>),
    mut displacer: Local<Displacer>,
    mut commands: Commands,
) -> Result<(), RenderError> {
    for (entity, mut derived, mut mesh, was_deforming) in &mut derived {
        let Derived { recipe, rest } = &mut *derived;
        let Ok((name, source, source_deforms)) = sources.get(recipe.mesh) else { continue };
        let materials = || recipe.parts.iter().filter_map(|treatment| treatment.displacer);
        if rest.is_some() && !source.is_changed() && !materials().any(|it| shaders.changed(it)) {
            continue;
        }
        let subdivided = match rest.take().filter(|_| !source.is_changed()) {
            Some(kept) => kept,
            None => {
                recipe.subdivide(&source, &mesh).map_err(|why| RenderError::invalid(name, why))?
            }
        };
        *mesh = recipe.displace(&subdivided, &gpu.0, &shaders, &mut displacer)?;
        *rest = Some(subdivided);

        let mut displacing = materials().filter_map(|material| shaders.shader_of(material));
        let deforms =
            source_deforms || displacing.any(|it| it.names_field(Stage::Displace, "time"));
        match (was_deforming, deforms) {
            (false, true) => drop(commands.entity(entity).insert(Deforming)),
            (true, false) => drop(commands.entity(entity).remove::<Deforming>()),
            _ => {}
        }
    }
    Ok(())
}

impl Recipe {
    /// Triangles that come out as in `previous` are shared with it, so that its tree is refitted.
    fn subdivide(&self, source: &Mesh, previous: &Mesh) -> Result<Subdivided, String> {
        source.parts.iter().try_for_each(geometry::check_part)?;
        let treated = || source.parts.iter().zip(&self.parts);
        let levels: Vec<_> = self.parts.iter().map(|treatment| treatment.levels).collect();
        let count = |(part, treatment): (&MeshPart, &Treatment)| {
            (part.triangles.len() as u64).saturating_mul(4_u64.saturating_pow(treatment.levels))
        };
        let triangles = treated().map(count).fold(0, u64::saturating_add);
        let most_levels = levels.iter().copied().max().unwrap_or(0);
        if most_levels > 0 && triangles > MOST_TRIANGLES {
            return Err(format!(
                "subdivide = {most_levels} would turn this mesh's {} triangles into {triangles}, \
                 and at most {MOST_TRIANGLES} are allowed; each level less leaves a quarter",
                source.triangle_count()
            ));
        }
        let parts = treated().map(|(part, treatment)| match (&part.normals, treatment.displacer) {
            (None, Some(_)) => reshape::faceted(part),
            _ => part.clone(),
        });
        let mut subdivided = subdivide(&Mesh { parts: parts.collect() }, &levels);
        for (part, old) in subdivided.parts.iter_mut().zip(&previous.parts) {
            if part.triangles == old.triangles {
                part.triangles = old.triangles.clone();
            }
        }
        Ok(subdivided)
    }

    fn displace(
        &self,
        rest: &Subdivided,
        device: &Device,
        shaders: &Shaders,
        displacer: &mut Displacer,
    ) -> Result<Mesh, RenderError> {
        let mut moved = Vec::new();
        for (part, treatment) in rest.parts.iter().zip(&self.parts) {
            let shader_use = treatment.displacer.and_then(|material| shaders.use_of(material));
            let run = |shader_use| {
                let vertices: Vec<_> = reshape::vertices(part).collect();
                displacer.run(device, shaders, shader_use, &vertices)
            };
            moved.push(shader_use.map(run).transpose()?);
        }
        Ok(reshape::reshape(rest, &moved))
    }
}
