//! Keeps the device's copy of the [`Environment`].

mod ambient;
mod importance;
mod pyramid;
mod texels;

use std::sync::Arc;

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use alhazen_scene::{Environment, EnvironmentMap};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::EnvironmentLight;
use bytemuck::Zeroable;
use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

use self::importance::Importance;
use self::texels::CleanMap;
use crate::RenderError;

/// The environment's tables.
#[derive(Bindings)]
pub(super) struct EnvironmentTables {
    environment: Buffer<EnvironmentLight>,
    environment_texels: Buffer<UVec4>,
    environment_pyramid: Buffer<Vec4>,
    /// Empty until classic lighting needs it.
    ambient_table: Buffer<Vec4>,
    /// What the tables were made from.
    #[bindings(skip)]
    map: EnvironmentMap,
    /// The map's radiance, if it is the same everywhere and so has no tables.
    #[bindings(skip)]
    constant: Option<Vec3>,
    /// Roughly the mean of what the kernels multiply by `light.scale`.
    #[bindings(skip)]
    mean: f32,
    /// What `environment` holds.
    #[bindings(skip)]
    light: EnvironmentLight,
}

impl EnvironmentTables {
    /// A black environment.
    pub(super) fn new(device: &Device) -> Result<Self, GpuError> {
        Ok(Self {
            environment: Buffer::new(device, "environment", 1)?,
            environment_texels: Buffer::new(device, "environment texels", 0)?,
            environment_pyramid: Buffer::new(device, "environment pyramid", 0)?,
            ambient_table: Buffer::new(device, "ambient light", 0)?,
            map: EnvironmentMap::constant(Vec3::ZERO),
            constant: Some(Vec3::ZERO),
            mean: 1.0,
            light: EnvironmentLight::zeroed(),
        })
    }

    /// Follows `environment`. A new rotation or intensity rebuilds nothing.
    pub(super) fn update(
        &mut self,
        device: &Device,
        environment: &Environment,
    ) -> Result<(), RenderError> {
        let map = &environment.map;
        if !Arc::ptr_eq(&map.texels, &self.map.texels)
            || (map.width, map.height) != (self.map.width, self.map.height)
        {
            self.load(device, map)?;
        }
        let (intensity, rotation) = (environment.intensity, environment.rotation);
        if !(intensity.is_finite() && intensity >= 0.0 && rotation.is_finite()) {
            let problem = format!(
                "its intensity is {intensity} and its rotation {rotation}: both must be finite, and the intensity not negative"
            );
            return Err(RenderError::invalid("the environment", problem));
        }
        self.light.scale = self.constant.unwrap_or(Vec3::ONE) * intensity;
        self.light.rotation = Vec2::from_angle(rotation);
        Ok(self.environment.write(0, &[self.light])?)
    }

    /// Makes the table that `lib/lights/ambient.glsl` reads, unless that has been done.
    pub(super) fn provide_ambient(&mut self, device: &Device) -> Result<(), GpuError> {
        if self.ambient_table.is_empty() && self.constant.is_none() {
            let table = ambient::convolve(&CleanMap::new(&self.map));
            self.ambient_table = Buffer::from_slice(device, "ambient light", &table)?;
        }
        Ok(())
    }

    fn load(&mut self, device: &Device, map: &EnvironmentMap) -> Result<(), RenderError> {
        let (width, height, texels) = (map.width, map.height, map.texels.len());
        if texels == 0 || texels as u64 != u64::from(width) * u64::from(height) {
            let problem = format!(
                "its map is {width}x{height} but has {texels} texels: it needs that many, and at least one"
            );
            return Err(RenderError::invalid("the environment", problem));
        }
        // The old tables go first: two huge maps may not fit.
        *self = Self::new(device)?;
        let clean = CleanMap::new(map);
        let constant = clean.constant();
        if constant.is_none() {
            self.mean = clean.rough_mean();
            self.environment_texels = clean.upload(device)?;
            if let Some(importance) = Importance::of(&clean) {
                let pyramid = pyramid::build(&importance);
                self.environment_pyramid =
                    Buffer::from_slice(device, "environment pyramid", &pyramid)?;
                self.light.levels = importance.levels;
            }
        }
        self.light.size = UVec2::new(width, height);
        (self.map, self.constant) = (map.clone(), constant);
        Ok(())
    }

    /// Roughly the mean radiance, over the sphere and the channels.
    pub(super) fn brightness(&self) -> f32 {
        self.mean * self.light.scale.element_sum() / 3.0
    }

    pub(super) fn define(&self, defines: &mut Defines) {
        let shines = self.light.scale != Vec3::ZERO;
        defines.flag("HAS_ENVIRONMENT", shines);
        defines.flag("HAS_ENVIRONMENT_MAP", shines && self.constant.is_none());
        defines.flag("SAMPLES_ENVIRONMENT", shines && self.light.levels > 0);
    }
}
