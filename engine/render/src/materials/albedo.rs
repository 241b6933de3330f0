//! The tables of directional albedo that `lib/bsdf/albedo.glsl` reads. Each is computed when a
//! material first needs it.

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use alhazen_shaders::shared::{self, AlbedoCell};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::features::{Feature, FeatureSet};
use super::quadrature;

/// Where a table lies, and what it holds.
struct Table {
    needed_by: &'static [Feature],
    first_cell: u32,
    size: u32,
    slices: u32,
    albedo: fn(slice: u32, cos_theta: f32, roughness: f32) -> Vec2,
}

const GGX: Table = Table {
    needed_by: &[Feature::Specular, Feature::Clearcoat],
    first_cell: shared::GGX_TABLE,
    size: shared::GGX_TABLE_SIZE,
    slices: 1,
    albedo: |_, cos_theta, roughness| {
        quadrature::ggx_reflection(view(cos_theta, 1.0), Vec2::splat(roughness * roughness))
    },
};

const SHEEN: Table = Table {
    needed_by: &[Feature::Sheen],
    first_cell: shared::SHEEN_TABLE,
    size: shared::SHEEN_TABLE_SIZE,
    slices: 1,
    albedo: |_, cos_theta, roughness| {
        Vec2::new(quadrature::sheen(view(cos_theta, 1.0), roughness * roughness), 0.0)
    },
};

const ANISOTROPIC: Table = Table {
    needed_by: &[Feature::Anisotropy],
    first_cell: shared::ANISOTROPIC_TABLE,
    size: shared::ANISOTROPIC_TABLE_SIZE,
    slices: shared::ANISOTROPIC_TABLE_AZIMUTHS * shared::ANISOTROPIC_TABLE_STRENGTHS,
    albedo: |slice, cos_theta, roughness| {
        let strengths = shared::ANISOTROPIC_TABLE_STRENGTHS;
        let anisotropy = step(slice % strengths, strengths);
        let cos_phi = step(slice / strengths, shared::ANISOTROPIC_TABLE_AZIMUTHS).powi(2);
        let narrow = roughness * roughness;
        let wide = narrow + (1.0 - narrow) * anisotropy * anisotropy;
        quadrature::ggx_reflection(view(cos_theta, cos_phi), Vec2::new(wide, narrow))
    },
};

/// The least cosine that the BSDF sees.
const MIN_VIEW_COSINE: f32 = 1e-4;

/// The `index`th of `count` even steps from 0 to 1.
fn step(index: u32, count: u32) -> f32 {
    index as f32 / (count - 1) as f32
}

fn view(cos_theta: f32, cos_phi: f32) -> Vec3 {
    let sine = |cosine: f32| (1.0 - cosine * cosine).sqrt();
    (sine(cos_theta) * Vec2::new(cos_phi, sine(cos_phi))).extend(cos_theta)
}

impl Table {
    fn cell_count(&self) -> u32 {
        self.slices * self.size * self.size
    }

    fn cells(&self) -> Vec<AlbedoCell> {
        let side = self.size + 1;
        let corners: Vec<u32> = (0..self.slices * side * side)
            .into_par_iter()
            .map(|index| {
                let cos_theta = step(index % side, side).powi(2).max(MIN_VIEW_COSINE);
                let roughness = step(index / side % side, side);
                pack((self.albedo)(index / (side * side), cos_theta, roughness))
            })
            .collect();
        (0..self.cell_count())
            .map(|cell| {
                let (x, row) = (cell % self.size, cell / self.size);
                let first = (row / self.size * side + row % self.size) * side + x;
                let offsets = [0, 1, side, side + 1];
                AlbedoCell { corners: offsets.map(|offset| corners[(first + offset) as usize]) }
            })
            .collect()
    }
}

fn pack(albedo: Vec2) -> u32 {
    let steps = (albedo / shared::ALBEDO_RANGE * f32::from(u16::MAX)).round().as_u16vec2();
    u32::from(steps.x) | u32::from(steps.y) << 16
}

#[derive(Bindings)]
pub(super) struct AlbedoTables {
    albedo_cells: Buffer<AlbedoCell>,
    #[bindings(skip)]
    missing: Vec<Table>,
}

impl AlbedoTables {
    pub fn new(device: &Device) -> Result<Self, GpuError> {
        let missing = vec![GGX, SHEEN, ANISOTROPIC];
        let count: u32 = missing.iter().map(Table::cell_count).sum();
        Ok(Self { albedo_cells: Buffer::new(device, "albedo tables", count as usize)?, missing })
    }

    /// Computes the tables that `features` need and that are not there yet.
    pub fn provide(&mut self, features: &FeatureSet) -> Result<(), GpuError> {
        let is_needed =
            |table: &mut Table| table.needed_by.iter().any(|&feature| features.contains(feature));
        for table in self.missing.extract_if(.., is_needed) {
            self.albedo_cells.write(table.first_cell as usize, &table.cells())?;
        }
        Ok(())
    }
}
