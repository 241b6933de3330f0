//! The host's side of `bsdf_probe.comp`.

use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use alhazen_render::materials::{Feature, Materials};
use alhazen_scene::Material;
use alhazen_shaders::{KernelSource, ShaderStruct};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::Probe;

const BSDF_DELTA: u32 = 1;
const BSDF_TRANSMITTED: u32 = 2;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable, ShaderStruct)]
struct Setting {
    wo: Vec3,
    material: u32,
    normal: Vec3,
    from_inside: u32,
    draws: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable, ShaderStruct)]
pub struct Answer {
    pub wi: Vec3,
    flags: u32,
    pub weight: Vec3,
    pub sampled_pdf_solid: f32,
    pub value: Vec3,
    pub pdf_solid: f32,
    pub punctual_value: Vec3,
    pub straight: Vec3,
    pub wavelength_weight: Vec3,
    pub dispersed_ior: f32,
}

impl Answer {
    pub fn is_delta(&self) -> bool {
        self.flags & BSDF_DELTA != 0
    }

    pub fn is_transmitted(&self) -> bool {
        self.flags & BSDF_TRANSMITTED != 0
    }

    /// The sampled direction, if there is one and it has a density.
    pub fn rough_direction(&self) -> Option<Vec3> {
        (self.sampled_pdf_solid > 0.0 && !self.is_delta()).then_some(self.wi)
    }
}

/// A material on a surface that faces +z, and how it is seen.
#[derive(Clone)]
pub struct Case {
    pub name: &'static str,
    pub material: Material,
    pub wo: Vec3,
    pub normal: Vec3,
    pub from_inside: bool,
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, wo, normal, from_inside, material: Material { roughness, .. } } = self;
        write!(f, "{name}, roughness {roughness}, wo {wo:.3}, normal {normal:.2}")?;
        f.write_str(if *from_inside { ", from inside" } else { "" })
    }
}

/// The direction at this cosine from +z, turned by `phi` radians from +x.
pub fn direction(cos_theta: f32, phi: f32) -> Vec3 {
    ((1.0 - cos_theta * cos_theta).sqrt() * Vec2::from_angle(phi)).extend(cos_theta)
}

/// A probe that is specialised to the materials that it is given.
pub fn new_probe() -> Probe {
    Probe::new(KernelSource::text("bsdf_probe", include_str!("bsdf_probe.comp")))
}

/// One kernel with every feature serves most tests, since compiling it takes seconds.
fn with_general_probe<T>(work: impl FnOnce(&mut Probe) -> T) -> T {
    static PROBE: LazyLock<Mutex<Probe>> = LazyLock::new(|| {
        let mut probe = new_probe();
        for &(feature, _) in Feature::ALL {
            probe.world.resource_mut::<Materials>().require(feature);
        }
        Mutex::new(probe)
    });
    work(&mut PROBE.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Case {
    pub fn new(name: &'static str, material: Material, cos_theta: f32) -> Self {
        Self { name, material, wo: direction(cos_theta, 0.7), normal: Vec3::Z, from_inside: false }
    }

    pub fn inside(self) -> Self {
        Self { from_inside: true, ..self }
    }

    /// Tilts the shading normal toward the viewer, or away if `degrees` is negative.
    pub fn tilted(self, degrees: f32) -> Self {
        let phi = if degrees > 0.0 { 0.9 } else { 3.6 };
        Self { normal: direction(degrees.to_radians().cos(), phi), ..self }
    }

    pub fn draw(&self, u: &[Vec2]) -> Vec<Answer> {
        with_general_probe(|probe| self.draw_with(probe, u))
    }

    pub fn draw_with(&self, probe: &mut Probe, u: &[Vec2]) -> Vec<Answer> {
        self.ask(probe, true, &u.iter().map(|u| u.extend(0.0)).collect::<Vec<_>>())
    }

    pub fn evaluate(&self, directions: &[Vec3]) -> Vec<Answer> {
        with_general_probe(|probe| self.ask(probe, false, directions))
    }

    fn ask(&self, probe: &mut Probe, draws: bool, questions: &[Vec3]) -> Vec<Answer> {
        let setting = Setting {
            wo: self.wo,
            material: probe.set_material(self.material.clone()),
            normal: self.normal,
            from_inside: self.from_inside.into(),
            draws: draws.into(),
        };
        probe.ask(setting, questions)
    }
}
