//! Makes a kernel's pipeline, within the device's limits.

use ash::vk;

use super::Kernel;
use crate::GpuError;
use crate::descriptors::descriptor_type;
use crate::error::While;

impl Kernel {
    fn push_size(&self) -> u32 {
        self.program.push.as_ref().map_or(0, |push| push.layout.size() as u32)
    }

    pub(super) fn check_limits(&self) -> Result<(), GpuError> {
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

    pub(super) fn create_layouts(&mut self) -> Result<(), GpuError> {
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

    pub(super) fn create_pipeline(&mut self) -> Result<(), GpuError> {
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
