//! Mirrors the world's [`Material`] and [`Image`] components in the tables that `lib/material/`
//! and `lib/bsdf/` read.

mod albedo;
mod features;
mod images;
mod quadrature;
mod record;
mod table;
mod textures;

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use alhazen_scene::{Image, Material, Name};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::{
    ImageRecord, MATERIAL_SOLID, MaterialRecord, SLOT_COUNT, TextureRecord,
};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;

use self::albedo::AlbedoTables;
pub use self::features::Feature;
use self::features::FeatureSet;
use self::images::ImagePages;
pub use self::record::flags;
use self::table::Rows;
use crate::shading::Reach;

/// The device's copy of every material and image.
#[derive(Resource, Bindings)]
pub struct Materials {
    materials: Buffer<MaterialRecord>,
    material_textures: Buffer<TextureRecord>,
    #[bindings(flatten)]
    albedo: AlbedoTables,
    #[bindings(skip)]
    device: Device,
    #[bindings(skip)]
    images: ImagePages,
    #[bindings(skip)]
    indices: Indices,
    #[bindings(skip)]
    material_rows: Rows<MaterialRecord>,
    #[bindings(skip)]
    texture_rows: Rows<TextureRecord>,
    #[bindings(skip)]
    features: FeatureSet,
    /// Since the materials were last recorded.
    #[bindings(skip)]
    images_changed: bool,
}

/// Adds [`Materials`] to the world.
pub fn install(world: &mut World, device: &Device) -> Result<(), GpuError> {
    world.insert_resource(Materials {
        materials: Buffer::new(device, "materials", 0)?,
        material_textures: Buffer::new(device, "material textures", 0)?,
        albedo: AlbedoTables::new(device)?,
        device: device.clone(),
        images: ImagePages::default(),
        indices: Indices::default(),
        material_rows: Rows::default(),
        texture_rows: Rows::default(),
        features: FeatureSet::default(),
        images_changed: false,
    });
    Ok(())
}

/// Uploads the images that changed, and tells whether any did. [`sync`] does this too.
pub(crate) fn sync_images(world: &mut World) -> Result<bool, GpuError> {
    let changed = crate::run(world, upload_images)?;
    world.resource_mut::<Materials>().images_changed |= changed;
    Ok(changed)
}

/// Uploads the materials and images that changed, and tells whether any did.
pub fn sync(world: &mut World) -> Result<bool, GpuError> {
    const VALID: &str = "materials::install comes first";
    sync_images(world)?;
    let images_changed = std::mem::take(&mut world.resource_mut::<Materials>().images_changed);
    let materials_changed = world.run_system_cached_with(record_materials, images_changed);
    world.resource_mut::<Materials>().upload()?;
    Ok(materials_changed.expect(VALID) || images_changed)
}

impl Materials {
    /// The material's row in the kernels' table. It stays the same for as long as the entity has
    /// a [`Material`].
    pub fn index(&self, material: Entity) -> Option<u32> {
        self.indices.taken.get(&material).copied()
    }

    /// What `image_lookup` in `lib/material/image.glsl` needs to read the image. It holds until
    /// the [`Image`] changes.
    pub fn image(&self, image: Entity) -> Option<ImageRecord> {
        self.images.record(image)
    }

    /// Compiles a feature in though no material uses it, for code that fills in a `Surface` by
    /// itself. It takes effect at the next [`sync`].
    pub fn require(&mut self, feature: Feature) {
        self.features.insert(feature);
    }

    /// Defines the flag of every [`Feature`].
    pub fn define(&self, defines: &mut Defines) {
        self.features.define(defines);
    }

    fn record(&mut self, entity: Entity, material: &Material, reach: &Reach, name: Option<&Name>) {
        let index = self.indices.take(entity);
        let widest = record::material_record(&reach.widen(material));
        let MaterialRecord { flags, absorption, .. } = widest;
        let mut record = MaterialRecord { flags, absorption, ..record::material_record(material) };
        for (&slot, texture) in &material.textures {
            let Some(image) = self.image(texture.image) else {
                let material = label(entity, name);
                tracing::warn!(
                    "material {material}: its {slot:?} texture has no image; ignoring it"
                );
                continue;
            };
            let slot = textures::slot_index(slot);
            record.slots |= 1 << slot;
            self.features.include_texture(slot, texture);
            self.texture_rows
                .set(index * SLOT_COUNT + slot, textures::texture_record(texture, image));
        }
        self.features.include_material(&record);
        self.features.include_material(&widest);
        if reach.sets("thickness") {
            let flags = flags & !MATERIAL_SOLID;
            self.features.include_material(&MaterialRecord { flags, ..widest });
        }
        if reach.has_opacity {
            self.features.insert(Feature::Alpha);
        }
        self.material_rows.set(index, record);
    }

    fn upload(&mut self) -> Result<(), GpuError> {
        self.material_rows.upload(&mut self.materials)?;
        self.texture_rows.upload(&mut self.material_textures)?;
        self.albedo.provide(&self.features)
    }
}

/// Hands out rows of the material table, reusing those of removed materials.
#[derive(Default)]
struct Indices {
    taken: FxHashMap<Entity, u32>,
    released: Vec<u32>,
}

impl Indices {
    fn take(&mut self, material: Entity) -> u32 {
        let next = self.taken.len() as u32;
        *self.taken.entry(material).or_insert_with(|| self.released.pop().unwrap_or(next))
    }

    fn release(&mut self, material: Entity) {
        self.released.extend(self.taken.remove(&material));
    }
}

fn upload_images(
    changed: Query<(Entity, &Image, Option<&Name>), Changed<Image>>,
    mut removed: RemovedComponents<Image>,
    materials: ResMut<Materials>,
) -> Result<bool, GpuError> {
    let Materials { images, device, .. } = materials.into_inner();
    let any_changed = !(removed.is_empty() && changed.is_empty());
    removed.read().for_each(|entity| images.remove(entity));
    let mut whole = Vec::new();
    for (entity, image, name) in &changed {
        if images::is_whole(image) {
            whole.push((entity, image));
        } else {
            let (Image { width, height, texels }, name) = (image, label(entity, name));
            tracing::warn!("image {name}: {} texels do not make {width}x{height}", texels.len());
            images.remove(entity);
        }
    }
    images.upload(device, &whole)?;
    Ok(any_changed)
}

/// Texture records hold their image's address, so they are made again when any image changed.
fn record_materials(
    In(images_changed): In<bool>,
    all: Query<(Entity, Ref<Material>, Option<Ref<Reach>>, Option<&Name>)>,
    mut removed: RemovedComponents<Material>,
    mut materials: ResMut<Materials>,
) -> bool {
    let mut any_changed = !removed.is_empty();
    for entity in removed.read().filter(|&entity| !all.contains(entity)) {
        materials.indices.release(entity);
    }
    for (entity, material, reach, name) in &all {
        let is_edited = material.is_changed() || reach.as_ref().is_some_and(Ref::is_changed);
        if is_edited || (images_changed && !material.textures.is_empty()) {
            materials.record(entity, &material, Reach::of(reach.as_deref()), name);
            any_changed = true;
        }
    }
    any_changed
}

fn label(entity: Entity, name: Option<&Name>) -> String {
    name.map_or_else(|| entity.to_string(), |name| format!("{:?}", name.as_str()))
}
