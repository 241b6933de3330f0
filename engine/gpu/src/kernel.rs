//! A compute pipeline, and the check of what is bound to it.

use std::any::TypeId;
use std::collections::HashSet;
use std::ffi::CString;
use std::fmt;
use std::sync::{Arc, Mutex};

use alhazen_shaders::{Binding, BindingKind, KernelSource, Layout, Program};
use ash::vk;

use crate::bindings::Contents;
use crate::descriptors::{Descriptor, descriptor_type};
use crate::device::lock;
use crate::error::While;
use crate::spares::Spare;
use crate::{Bindings, Device, GpuError, Resource, Threads};

/// A compiled compute shader. Several threads may compile and use kernels at once.
pub struct Kernel {
    pub(crate) device: Device,
    pub(crate) name: Arc<str>,
    pub(crate) label: CString,
    pub(crate) pipeline: vk::Pipeline,
    pub(crate) layout: vk::PipelineLayout,
    pub(crate) set_layout: vk::DescriptorSetLayout,
    program: Program,
    /// The Rust types that have been found to fit each binding; `None` is the push constant.
    checked: Mutex<HashSet<(Option<usize>, TypeId)>>,
}

impl Kernel {
    /// Compiles and reflects a kernel.
    ///
    /// # Errors
    /// If the GLSL is wrong, or asks for more than the device has.
    pub fn new(device: &Device, source: &KernelSource) -> Result<Self, GpuError> {
        let mut kernel = Self {
            device: device.clone(),
            name: source.name().into(),
            label: CString::new(source.name()).unwrap_or_default(),
            pipeline: vk::Pipeline::null(),
            layout: vk::PipelineLayout::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            program: source.compile()?,
            checked: Mutex::default(),
        };
        kernel.check_limits()?;
        let spare = lock(&device.0.spares).take(&kernel.program.spirv);
        if let Some(Spare { pipeline, layout, set_layout, .. }) = spare {
            (kernel.pipeline, kernel.layout, kernel.set_layout) = (pipeline, layout, set_layout);
        } else {
            kernel.create_layouts()?;
            kernel.create_pipeline()?;
        }
        Ok(kernel)
    }

    /// The name of its source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Threads in one workgroup.
    pub fn group_size(&self) -> u32 {
        self.program.group_size.iter().product()
    }

    /// The most threads that one dispatch along x can have. A queue that sizes an indirect
    /// dispatch must hold no more than this.
    pub fn max_threads(&self) -> u32 {
        self.device.info().limits.max_group_count[0].saturating_mul(self.group_size())
    }

    /// Makes a driver that compiles at the first dispatch, as lavapipe does, compile now.
    ///
    /// It dispatches no threads, so it needs the bindings of a real dispatch but touches none of
    /// them. Any thread may call it; lavapipe does this half of its work one kernel at a time.
    ///
    /// # Errors
    /// As for [`Frame::dispatch`](crate::Frame::dispatch).
    pub fn warm(&self, bindings: &(impl Bindings + ?Sized)) -> Result<(), GpuError> {
        let mut frame = self.device.record()?;
        frame.dispatch(self, bindings, Threads::Groups([0, 1, 1]))?;
        frame.submit()
    }

    /// What to bind at each binding number.
    pub(crate) fn descriptors(&self, bindings: &dyn Bindings) -> Result<Vec<Descriptor>, GpuError> {
        let numbered = self.program.bindings.iter().enumerate();
        numbered.map(|(number, binding)| self.descriptor(number, binding, bindings)).collect()
    }

    /// The bytes of the push constant block, if the kernel has one.
    pub(crate) fn push_constants<'a>(
        &self,
        bindings: &'a dyn Bindings,
    ) -> Result<Option<&'a [u8]>, GpuError> {
        let Some(push) = &self.program.push else { return Ok(None) };
        let resource = self.find(&push.name, bindings)?;
        let Contents::Push(bytes) = resource.contents else {
            return Err(self.misbound(format!("{} must be a push constant", push.name)));
        };
        self.check_type(None, &push.name, &push.layout, &resource)?;
        self.check_size(&push.name, &push.layout, bytes.len() as u64)?;
        Ok(Some(bytes))
    }

    pub(crate) fn misbound(&self, problem: String) -> GpuError {
        GpuError::Binding { kernel: self.name().into(), problem }
    }

    fn find<'a>(&self, name: &str, bindings: &'a dyn Bindings) -> Result<Resource<'a>, GpuError> {
        let missing = || self.misbound(format!("it uses {name}, but no binding has that name"));
        bindings.find(name).ok_or_else(missing)
    }

    fn descriptor(
        &self,
        number: usize,
        Binding { name, kind }: &Binding,
        bindings: &dyn Bindings,
    ) -> Result<Descriptor, GpuError> {
        let resource = self.find(name, bindings)?;
        let (buffer, size) = match (kind, resource.contents) {
            (BindingKind::TopLevel, Contents::TopLevel(structure)) => {
                self.check_device(name, &structure.storage.device)?;
                return Ok(Descriptor::TopLevel(structure.handle));
            }
            (_, Contents::Buffer(buffer, size)) => (buffer, size),
            _ => return Err(self.misbound(format!("{name} is not what its GLSL declares"))),
        };
        self.check_device(name, &buffer.device)?;
        let limits = &self.device.info().limits;
        let (layout, range, limit) = match kind {
            BindingKind::TopLevel => {
                return Err(self.misbound(format!("{name} must be a top level")));
            }
            BindingKind::Texels => return Ok(Descriptor::Texels(buffer.texel_view()?)),
            BindingKind::Storage(layout) => {
                (layout, size, ("maxStorageBufferRange", limits.max_storage_buffer_range))
            }
            // Drivers read uniforms in whole texels, which the buffer's padding allows.
            BindingKind::Uniform(layout) => {
                let range = (layout.size() as u64).next_multiple_of(crate::memory::TEXEL_BYTES);
                (layout, range, ("maxUniformBufferRange", limits.max_uniform_buffer_range))
            }
        };
        self.check_type(Some(number), name, layout, &resource)?;
        self.check_size(name, layout, size)?;
        self.device
            .0
            .check_limit(range, limit, || format!("the size in bytes of {}", buffer.name))?;
        Ok(Descriptor::Block(descriptor_type(kind), buffer.handle, range))
    }

    fn check_device(&self, name: &str, device: &Device) -> Result<(), GpuError> {
        if !device.is(&self.device) {
            return Err(self.misbound(format!("{name} is on another device")));
        }
        Ok(())
    }

    fn check_type(
        &self,
        number: Option<usize>,
        name: &str,
        glsl: &Layout,
        resource: &Resource,
    ) -> Result<(), GpuError> {
        let mut checked = lock(&self.checked);
        if !checked.contains(&(number, resource.element)) {
            glsl.check_holds(&(resource.layout)(), name)
                .map_err(|problem| self.misbound(problem))?;
            checked.insert((number, resource.element));
        }
        Ok(())
    }

    fn check_size(&self, name: &str, glsl: &Layout, size: u64) -> Result<(), GpuError> {
        let needed = glsl.size() as u64;
        if size < needed {
            return Err(self.misbound(format!("{name} needs {needed} bytes, but has {size}")));
        }
        Ok(())
    }

    fn push_size(&self) -> u32 {
        self.program.push.as_ref().map_or(0, |push| push.layout.size() as u32)
    }

    fn check_limits(&self) -> Result<(), GpuError> {
        use vk::DescriptorType as Type;
        let limits = &self.device.info().limits;
        let count = |wanted| {
            let bindings = self.program.bindings.iter();
            bindings.filter(|binding| descriptor_type(&binding.kind) == wanted).count() as u32
        };
        let check = |what: &str, wanted: u32, limit, allowed: u32| {
            let what = || format!("the number of {what} in {}", self.name);
            self.device.0.check_limit(wanted.into(), (limit, allowed.into()), what)
        };
        if count(Type::ACCELERATION_STRUCTURE_KHR) > 0 {
            self.device.builder()?;
        }
        let storage = "maxPerStageDescriptorStorageBuffers";
        check("buffer blocks", count(Type::STORAGE_BUFFER), storage, limits.max_storage_buffers)?;
        let uniform = "maxPerStageDescriptorUniformBuffers";
        check("uniform blocks", count(Type::UNIFORM_BUFFER), uniform, limits.max_uniform_buffers)?;
        let sampled = "maxPerStageDescriptorSampledImages";
        check("tables", count(Type::UNIFORM_TEXEL_BUFFER), sampled, limits.max_texel_buffers)?;
        let push = "maxPushConstantsSize";
        check("push constant bytes", self.push_size(), push, limits.max_push_constants_size)?;
        let shared = "maxComputeSharedMemorySize";
        check(
            "bytes of shared memory",
            self.program.shared_bytes,
            shared,
            limits.max_shared_memory_size,
        )?;
        let group = "maxComputeWorkGroupInvocations";
        check("threads of a workgroup", self.group_size(), group, limits.max_group_size)
    }

    fn create_layouts(&mut self) -> Result<(), GpuError> {
        let raw = &self.device.0.raw;
        let stage = vk::ShaderStageFlags::COMPUTE;
        let bindings: Vec<_> = (self.program.bindings.iter().zip(0..))
            .map(|(binding, number)| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(number)
                    .descriptor_type(descriptor_type(&binding.kind))
                    .descriptor_count(1)
                    .stage_flags(stage)
            })
            .collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the binding numbers are distinct, and their counts within the limits.
        self.set_layout =
            unsafe { raw.create_descriptor_set_layout(&info, None) }.while_("loading a kernel")?;

        let push = vk::PushConstantRange { stage_flags: stage, offset: 0, size: self.push_size() };
        let push = self.program.push.is_some().then_some(push);
        let sets = [self.set_layout];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(push.as_slice());
        // SAFETY: the set layout is alive, and the push constants are within the limit.
        self.layout =
            unsafe { raw.create_pipeline_layout(&info, None) }.while_("loading a kernel")?;
        Ok(())
    }

    fn create_pipeline(&mut self) -> Result<(), GpuError> {
        let raw = &self.device.0.raw;
        let info = vk::ShaderModuleCreateInfo::default().code(&self.program.spirv);
        // SAFETY: the code is the compiler's output for Vulkan 1.2.
        let module = unsafe { raw.create_shader_module(&info, None) }.while_("loading a kernel")?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(c"main");
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
        // SAFETY: the layout was reflected from this module, which a pipeline does not keep using.
        let pipelines = unsafe {
            let pipelines = raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            raw.destroy_shader_module(module, None);
            pipelines
        };
        self.pipeline = pipelines.map_err(|(_, status)| status).while_("compiling a kernel")?[0];
        self.device.0.name_object(self.pipeline, &self.label);
        Ok(())
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        let Self { pipeline, layout, set_layout, .. } = *self;
        let spirv = std::mem::take(&mut self.program.spirv);
        let spare = Spare { spirv, pipeline, layout, set_layout };
        let has_failed = pipeline == vk::Pipeline::null();
        let unwanted =
            if has_failed { Some(spare) } else { lock(&self.device.0.spares).keep(spare) };
        unwanted.into_iter().for_each(|spare| self.device.0.retire(spare.into()));
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name).finish()
    }
}
