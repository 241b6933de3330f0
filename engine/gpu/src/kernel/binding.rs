//! Checks what is bound to a kernel against what its GLSL declares.

use alhazen_shaders::{Binding, BindingKind, Layout};

use super::Kernel;
use crate::bindings::Contents;
use crate::descriptors::{Descriptor, descriptor_type};
use crate::device::lock;
use crate::{Bindings, Device, GpuError, Resource};

impl Kernel {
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
}
