//! What a shader may make of its material, so that the kernels are ready for that and no more.

use std::borrow::Cow;

use alhazen_scene::{Light, Material, Shader, Workflow};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::MATERIAL_ALPHA;
use alhazen_shaders::user::{NO_SHADER, Stage, UserShader};
use bevy_ecs::prelude::*;
use glam::Vec3;

use super::Shaders;
use crate::materials;

/// The fields of `Surface` that can be set, each with what setting it may switch on.
const FIELDS: [(&str, fn(&mut Material)); 24] = [
    ("base_color", |_| {}),
    ("metallic", |material| material.metallic = 1.0),
    ("roughness", |material| material.roughness = 1.0),
    ("normal", |_| {}),
    ("emission", |material| (material.emissive, material.emissive_strength) = (Vec3::ONE, 1.0)),
    ("occlusion", |_| {}),
    ("ior", |_| {}),
    ("specular", |material| material.specular = 1.0),
    ("specular_color", |_| {}),
    ("transmission", |material| material.transmission = 1.0),
    ("thickness", |material| material.thickness = 1.0),
    ("dispersion", |material| material.dispersion = 1.0),
    ("diffuse_transmission", |material| material.diffuse_transmission = 1.0),
    ("diffuse_transmission_color", |_| {}),
    ("clearcoat", |material| material.clearcoat = 1.0),
    ("clearcoat_roughness", |_| {}),
    ("clearcoat_normal", |_| {}),
    ("sheen_color", |material| material.sheen_color = Vec3::ONE),
    ("sheen_roughness", |_| {}),
    ("anisotropy", |material| material.anisotropy = 1.0),
    ("anisotropy_direction", |_| {}),
    ("iridescence", |material| material.iridescence = 1.0),
    ("iridescence_ior", |_| {}),
    ("iridescence_thickness", |_| {}),
];

/// On a material or a light that has, or once had, a shader. It counts as changed whenever tables
/// that were made from it are out of date.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    pub shader_use: u32,
    /// For each of [`FIELDS`], whether `surface` may set it.
    sets: [bool; FIELDS.len()],
    pub has_opacity: bool,
    pub has_light: bool,
}

impl Reach {
    const NONE: Self = Self {
        shader_use: NO_SHADER,
        sets: [false; FIELDS.len()],
        has_opacity: false,
        has_light: false,
    };

    /// That of an entity which may have none.
    pub fn of(reach: Option<&Self>) -> &Self {
        reach.unwrap_or(&Self::NONE)
    }

    fn new(shader_use: u32, shader: &UserShader) -> Self {
        Self {
            shader_use,
            sets: FIELDS.map(|(field, _)| shader.sets_field(Stage::Surface, field)),
            has_opacity: shader.stages().contains(&Stage::Opacity),
            has_light: shader.stages().contains(&Stage::Light),
        }
    }

    /// The material with everything switched on that the shader may switch on.
    pub fn widen<'a>(&self, material: &'a Material) -> Cow<'a, Material> {
        let mut widened = Cow::Borrowed(material);
        for (_, switch_on) in self.fields() {
            let widened = widened.to_mut();
            switch_on(widened);
            // That workflow's record would hide a metal or a roughness.
            if matches!(widened.workflow, Workflow::SpecularGlossiness { .. }) {
                widened.workflow = Workflow::MetallicRoughness;
            }
        }
        widened
    }

    /// The `MATERIAL_` bits of the parts that have this material.
    pub fn flags(&self, material: &Material) -> u32 {
        materials::flags(&self.widen(material)) | if self.has_opacity { MATERIAL_ALPHA } else { 0 }
    }

    /// Whether only running the shader tells how much light the material gives.
    pub fn decides_emission(&self, material: &Material) -> bool {
        let dims_it = (self.has_opacity || self.has_light) && material.emission() != Vec3::ZERO;
        (self.sets("emission") || dims_it) && material.workflow != Workflow::Unlit
    }

    /// Whether `surface` may set this field.
    pub fn sets(&self, name: &str) -> bool {
        self.fields().any(|(field, _)| *field == name)
    }

    fn fields(&self) -> impl Iterator<Item = &'static (&'static str, fn(&mut Material))> {
        FIELDS.iter().zip(self.sets).filter_map(|(field, is_set)| is_set.then_some(field))
    }
}

/// Tells `lib/shading/surface.glsl` which fields any shader may set.
pub(super) fn define<'a>(
    shaders: impl Iterator<Item = &'a UserShader> + Clone,
    defines: &mut Defines,
) {
    for (field, _) in FIELDS {
        let is_set = shaders.clone().any(|shader| shader.sets_field(Stage::Surface, field));
        defines.flag(&format!("SETS_{field}"), is_set);
    }
}

/// Keeps every [`Reach`] in step with its shader.
pub(super) fn update(
    mut shaded: Query<
        (Entity, Option<&Material>, Option<&mut Reach>),
        (Or<(With<Shader>, With<Reach>)>, Or<(With<Material>, With<Light>)>),
    >,
    shaders: Res<Shaders>,
    mut commands: Commands,
) {
    for (entity, material, old) in &mut shaded {
        let shader = shaders.use_of(entity).zip(shaders.shader_of(entity));
        let reach = shader.map_or(Reach::NONE, |(number, shader)| Reach::new(number, shader));
        let glows_anew =
            shaders.changed(entity) && material.is_some_and(|it| reach.decides_emission(it));
        match old {
            Some(mut old) if *old != reach || glows_anew => *old = reach,
            Some(_) => {}
            None => drop(commands.entity(entity).insert(reach)),
        }
    }
}
