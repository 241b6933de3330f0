//! Users' shaders: compiled once each, with their values on the device, for the kernels to run.

pub(crate) mod displace;
mod kept_kernel;
mod library;
mod reach;
mod systems;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use alhazen_shaders::shared::{ImageRecord, SHADER_NUMBER_MASK, ShadingContext, View};
use alhazen_shaders::user::{ShaderTable, Stage, UserShader, Value};
use alhazen_shaders::{Defines, KernelSource};
use bevy_ecs::prelude::*;
use glam::{UVec4, Vec2};

pub use self::displace::displace_ahead;
pub(crate) use self::kept_kernel::KeptKernel;
pub use self::library::compile;
use self::library::{Compiled, Library};
pub(crate) use self::reach::Reach;
use self::systems::{any_edited, follow_clock, gather};
use crate::{RenderError, run};

/// The stages that a kernel must run if it samples lights.
pub(crate) const EMITTER_STAGES: &[Stage] = &[Stage::Opacity, Stage::Surface, Stage::Light];

/// The shader of every entity that has one, and all that `lib/shading/context.glsl` reads.
#[derive(Resource, Bindings)]
pub struct Shaders {
    shader_params: Buffer<UVec4>,
    shading_context: Buffer<ShadingContext>,
    shader_faults: Buffer<u32>,
    /// The one texel of an image that is not set.
    #[bindings(skip)]
    white: Buffer<u32>,
    #[bindings(skip)]
    context: ShadingContext,
    #[bindings(skip)]
    library: Library,
    #[bindings(skip)]
    table: ShaderTable,
    #[bindings(skip)]
    uses: BTreeMap<Entity, Use>,
}

/// One shader with one entity's values.
struct Use {
    compiled: Arc<Compiled>,
    values: Vec<(String, Value)>,
    number: u32,
    /// Whether the last sync changed what it computes.
    changed: bool,
}

impl Use {
    fn reads_time(&self) -> bool {
        let shader = &self.compiled.shader;
        shader.stages().iter().any(|&stage| shader.names_field(stage, "time"))
    }
}

pub(crate) fn install(world: &mut World, device: &Device) -> Result<(), GpuError> {
    let white = Buffer::from_slice(device, "white image", &[u32::MAX])?;
    world.insert_resource(Shaders {
        shader_params: Buffer::new(device, "shader parameters", 0)?,
        shading_context: Buffer::new(device, "shading context", 1)?,
        shader_faults: Buffer::new(device, "shader faults", SHADER_NUMBER_MASK as usize + 1)?,
        table: ShaderTable::new(single_texel(&white)),
        white,
        context: ShadingContext::default(),
        library: Library::default(),
        uses: BTreeMap::new(),
    });
    Ok(())
}

/// Compiles new sources, and uploads values and the time. Tells whether the film is out of date,
/// which an imager never makes it.
pub(crate) fn sync(world: &mut World, images_changed: bool) -> Result<bool, RenderError> {
    let uses = &mut world.resource_mut::<Shaders>().into_inner().uses;
    uses.values_mut().for_each(|shader_use| shader_use.changed = false);
    let lost_one = (run(world, any_edited) || images_changed) && run(world, gather)?;
    run(world, follow_clock)?;
    run(world, reach::update);
    let mut uses = world.resource::<Shaders>().uses.values();
    let any_changed = uses.any(|used| used.changed && is_traced(&used.compiled.shader));
    Ok(lost_one || any_changed)
}

/// Gives shaders the camera that `view` describes.
pub(crate) fn look_through(world: &mut World, view: &View) -> Result<(), GpuError> {
    let mut shaders = world.resource_mut::<Shaders>();
    let raster_center = view.size.as_vec2() / 2.0;
    let context = ShadingContext {
        kernel_from_camera: view.world_from_camera,
        raster_center,
        raster_scale: raster_center / view.half_extent * Vec2::new(1.0, -1.0),
        orthographic: view.orthographic,
        ..shaders.context
    };
    shaders.set_context(context)
}

impl Shaders {
    /// The number by which kernels run the entity's shader. Any sync may change it, and then
    /// [`changed`](Self::changed) says so.
    pub fn use_of(&self, entity: Entity) -> Option<u32> {
        self.uses.get(&entity).map(|used| used.number)
    }

    /// The entities that have a shader.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.uses.keys().copied()
    }

    /// The entity's shader, with its stages and parameters.
    pub fn shader_of(&self, entity: Entity) -> Option<&UserShader> {
        self.uses.get(&entity).map(|used| &used.compiled.shader)
    }

    /// Whether the entity has a shader that defines `stage`.
    pub fn has_stage(&self, entity: Entity, stage: Stage) -> bool {
        self.shader_of(entity).is_some_and(|shader| shader.stages().contains(&stage))
    }

    /// Whether any shader defines `stage`.
    pub fn has(&self, stage: Stage) -> bool {
        self.table.has(stage)
    }

    /// Whether any shader reads the time.
    pub fn read_time(&self) -> bool {
        self.uses.values().any(Use::reads_time)
    }

    /// Whether the last sync changed the entity's shader: its code, its values, its number, or the
    /// time if it reads that.
    pub fn changed(&self, entity: Entity) -> bool {
        self.uses.get(&entity).is_some_and(|used| used.changed)
    }

    /// Lets a kernel run these stages; see [`ShaderTable::splice`].
    pub fn splice(&self, kernel: KernelSource, stages: &[Stage]) -> KernelSource {
        if stages.is_empty() {
            return kernel;
        }
        let mut defines = Defines::default();
        if stages.contains(&Stage::Surface) {
            reach::define(self.all(), &mut defines);
            defines.flag("SHADERS_READ_OCCLUSION", self.any_names(&[Stage::Surface], "occlusion"));
        }
        self.table.splice(kernel.defines(&defines), stages)
    }

    /// Sets the flags that concern every kernel.
    pub(crate) fn define(&self, defines: &mut Defines) {
        let on_shadow_rays = [Stage::Opacity, Stage::Surface];
        defines.flag("SHADOWS_HAVE_DEPTH", self.any_names(&on_shadow_rays, "depth"));
    }

    /// Warns, once for each, of the shaders for which kernels have called `report_fault`.
    ///
    /// # Errors
    /// If the device fails.
    pub fn report_faults(&self) -> Result<(), GpuError> {
        let number = |used: &Use| (used.number & SHADER_NUMBER_MASK) as usize;
        let Some(last) = self.uses.values().map(number).max() else { return Ok(()) };
        let faults = self.shader_faults.read(..=last)?;
        for used in self.uses.values().filter(|used| faults[number(used)] != 0) {
            if !used.compiled.faulted.swap(true, Ordering::Relaxed) {
                tracing::warn!(
                    "{}: the shader gave a value that is NaN, infinite, negative or out of range; \
                     a harmless one is used in its place",
                    used.compiled.shader.name()
                );
            }
        }
        Ok(())
    }

    /// The names of the shaders that have been reported for a bad value, in order.
    pub fn faulty(&self) -> Vec<&str> {
        let all = self.uses.values().map(|used| &used.compiled);
        let faulty = all.filter(|compiled| compiled.faulted.load(Ordering::Relaxed));
        let mut names: Vec<_> = faulty.map(|compiled| compiled.shader.name()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    fn all(&self) -> impl Iterator<Item = &UserShader> + Clone {
        self.uses.values().map(|used| &used.compiled.shader)
    }

    fn any_names(&self, stages: &[Stage], field: &str) -> bool {
        self.all().any(|shader| stages.iter().any(|&stage| shader.names_field(stage, field)))
    }

    fn set_context(&mut self, context: ShadingContext) -> Result<(), GpuError> {
        if std::mem::replace(&mut self.context, context) == context {
            return Ok(());
        }
        self.shading_context.write(0, &[context])
    }

    fn upload(&mut self, table: ShaderTable) -> Result<(), GpuError> {
        self.shader_params.grow(table.params().len())?;
        self.shader_params.write(0, table.params())?;
        self.shader_faults.write(0, &vec![0; self.shader_faults.len()])?;
        self.table = table;
        Ok(())
    }
}

/// Whether the shader acts on the film, and not only on the finished picture.
fn is_traced(shader: &UserShader) -> bool {
    shader.stages() != [Stage::Imager]
}

fn single_texel(texels: &Buffer<u32>) -> ImageRecord {
    ImageRecord { address: texels.address(), width: 1, height: 1 }
}
