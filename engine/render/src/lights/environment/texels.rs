//! Cleans an environment map's texels and packs them for the device.

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_scene::EnvironmentMap;
use glam::{UVec4, Vec3};
use rayon::prelude::*;

/// Far above the sun's 2e9 cd/m², and low enough that the film can sum its square.
const GREATEST_RADIANCE: f32 = 1e15;

/// Packed and uploaded at once, so that a huge map is never held twice on the host.
const TEXELS_PER_UPLOAD: usize = 1 << 22;

/// A map whose texels read as finite and not negative.
pub(super) struct CleanMap<'a> {
    pub(super) map: &'a EnvironmentMap,
    /// Stands for infinity, which is most often a sun that overflowed a half float.
    brightest: f32,
}

impl<'a> CleanMap<'a> {
    pub(super) fn new(map: &'a EnvironmentMap) -> Self {
        let finite = |texel: &Vec3| Vec3::select(texel.is_finite_mask(), *texel, Vec3::ZERO);
        let brightest = map.texels.par_iter().map(|texel| finite(texel).max_element());
        let brightest = brightest.reduce(|| 0.0, f32::max).min(GREATEST_RADIANCE);
        let broken = map.texels.par_iter().filter(|texel| !texel.is_finite()).count();
        if broken > 0 {
            tracing::warn!(
                "{broken} texels of the environment are not finite: NaN is taken as 0, and \
                 infinity as the brightest finite value, {brightest}"
            );
        }
        Self { map, brightest }
    }

    pub(super) fn clean(&self, texel: Vec3) -> Vec3 {
        Vec3::select(texel.cmpgt(Vec3::ZERO), texel, Vec3::ZERO).min(Vec3::splat(self.brightest))
    }

    /// The mean of the channels over the sphere, from a grid of points that a small sun may slip through.
    pub(super) fn rough_mean(&self) -> f32 {
        const ROWS: usize = 64;
        let (width, height) = (self.map.width as usize, self.map.height as usize);
        let points = (0..ROWS).flat_map(|row| (0..2 * ROWS).map(move |column| (row, column)));
        let brightness = |(row, column): (usize, usize)| {
            let v = (1.0 - (2 * row + 1) as f32 / ROWS as f32).acos() / std::f32::consts::PI;
            let texel = (v * height as f32) as usize * width + column * width / (2 * ROWS);
            self.clean(self.map.texels[texel]).element_sum() / 3.0
        };
        points.map(brightness).sum::<f32>() / (2 * ROWS * ROWS) as f32
    }

    /// The radiance, if it is the same in all directions.
    pub(super) fn constant(&self) -> Option<Vec3> {
        let first = self.clean(*self.map.texels.first()?);
        self.map.texels.iter().all(|&texel| self.clean(texel) == first).then_some(first)
    }

    /// The texels, two to an element.
    pub(super) fn upload(&self, device: &Device) -> Result<Buffer<UVec4>, GpuError> {
        let texels = &self.map.texels;
        let table = Buffer::new(device, "environment texels", texels.len().div_ceil(2))?;
        for (index, batch) in texels.chunks(TEXELS_PER_UPLOAD).enumerate() {
            let pack_pair = |pair: &[Vec3]| {
                let [x, y] = pack(self.clean(pair[0]));
                let [z, w] = pack(self.clean(pair[pair.len() - 1]));
                UVec4::new(x, y, z, w)
            };
            let packed: Vec<UVec4> = batch.par_chunks(2).map(pack_pair).collect();
            table.write(index * TEXELS_PER_UPLOAD / 2, &packed)?;
        }
        Ok(table)
    }
}

/// Red and green, rounded to 21 bits, each above 11 of blue's 22: good to 1 part in 16,000.
fn pack(radiance: Vec3) -> [u32; 2] {
    let round = |value: f32, dropped: u32| (value.to_bits() + (1 << (dropped - 1))) >> dropped;
    let blue = round(radiance.z, 9);
    [round(radiance.x, 10) << 11 | blue >> 11, round(radiance.y, 10) << 11 | blue & 0x7ff]
}
