//! The descriptor sets of one frame.

use std::collections::HashMap;
use std::slice;

use alhazen_shaders::BindingKind;
use ash::vk;

use crate::GpuError;
use crate::device::Shared;
use crate::error::While;

const SETS_PER_POOL: u32 = 64;

/// Of each type. Pools are filled as if all descriptors had one type, so none ever runs out.
const DESCRIPTORS_PER_POOL: u32 = 1024;

/// What is bound at one binding number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Descriptor {
    /// The first so many bytes of a buffer.
    Block(vk::DescriptorType, vk::Buffer, u64),
    Texels(vk::BufferView),
    TopLevel(vk::AccelerationStructureKHR),
}

pub(crate) fn descriptor_type(kind: &BindingKind) -> vk::DescriptorType {
    match kind {
        BindingKind::Storage(_) => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::Uniform(_) => vk::DescriptorType::UNIFORM_BUFFER,
        BindingKind::Texels => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        BindingKind::TopLevel => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
    }
}

/// A bounce loop binds the same few sets again and again, so each is written once a frame.
#[derive(Default)]
pub(crate) struct DescriptorSets {
    pools: Vec<vk::DescriptorPool>,
    /// The pool that is being filled, and how much has been taken from it.
    current: usize,
    sets_taken: u32,
    descriptors_taken: u32,
    /// Handles make good keys, since nothing is destroyed while a frame is open.
    written: HashMap<(vk::DescriptorSetLayout, Vec<Descriptor>), vk::DescriptorSet>,
}

impl DescriptorSets {
    /// # Safety
    /// All handles are of this device, and the descriptors fit the layout.
    pub(crate) unsafe fn get(
        &mut self,
        shared: &Shared,
        layout: vk::DescriptorSetLayout,
        descriptors: Vec<Descriptor>,
    ) -> Result<vk::DescriptorSet, GpuError> {
        let (device, key) = (&shared.raw, (layout, descriptors));
        if let Some(set) = self.written.get(&key) {
            return Ok(*set);
        }
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(self.pool_with_room(shared, key.1.len() as u32)?)
            .set_layouts(slice::from_ref(&layout));
        // SAFETY: the pool is ours alone and has room.
        let set = unsafe { device.allocate_descriptor_sets(&info) }.while_("binding buffers")?[0];
        for (descriptor, number) in key.1.iter().zip(0..) {
            let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(number);
            let (block, mut structures);
            let write = match descriptor {
                &Descriptor::Block(kind, buffer, range) => {
                    block = [vk::DescriptorBufferInfo { buffer, offset: 0, range }];
                    write.descriptor_type(kind).buffer_info(&block)
                }
                Descriptor::Texels(view) => write
                    .descriptor_type(vk::DescriptorType::UNIFORM_TEXEL_BUFFER)
                    .texel_buffer_view(slice::from_ref(view)),
                Descriptor::TopLevel(structure) => {
                    structures = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                        .acceleration_structures(slice::from_ref(structure));
                    write
                        .descriptor_type(vk::DescriptorType::ACCELERATION_STRUCTURE_KHR)
                        .descriptor_count(1)
                        .push_next(&mut structures)
                }
            };
            // SAFETY: the set is new, and the caller vouches for the descriptor.
            unsafe { device.update_descriptor_sets(&[write], &[]) };
        }
        self.written.insert(key, set);
        Ok(set)
    }

    fn pool_with_room(
        &mut self,
        shared: &Shared,
        count: u32,
    ) -> Result<vk::DescriptorPool, GpuError> {
        use vk::DescriptorType as Type;
        if self.sets_taken == SETS_PER_POOL || self.descriptors_taken + count > DESCRIPTORS_PER_POOL
        {
            (self.current, self.sets_taken, self.descriptors_taken) = (self.current + 1, 0, 0);
        }
        while self.pools.len() <= self.current {
            let sizes: Vec<_> =
                [Type::STORAGE_BUFFER, Type::UNIFORM_BUFFER, Type::UNIFORM_TEXEL_BUFFER]
                    .into_iter()
                    .chain(shared.builder.is_some().then_some(Type::ACCELERATION_STRUCTURE_KHR))
                    .map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: DESCRIPTORS_PER_POOL })
                    .collect();
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(SETS_PER_POOL).pool_sizes(&sizes);
            // SAFETY: all counts are positive.
            self.pools.push(
                unsafe { shared.raw.create_descriptor_pool(&info, None) }
                    .while_("binding buffers")?,
            );
        }
        self.sets_taken += 1;
        self.descriptors_taken += count;
        Ok(self.pools[self.current])
    }

    /// Frees every set, and keeps the pools.
    ///
    /// # Safety
    /// The GPU is done with the sets.
    pub(crate) unsafe fn reset(&mut self, device: &ash::Device) -> Result<(), vk::Result> {
        if !self.written.is_empty() {
            for pool in self.pools.iter().take(self.current + 1) {
                // SAFETY: the caller's promise.
                unsafe {
                    device.reset_descriptor_pool(*pool, vk::DescriptorPoolResetFlags::empty())
                }?;
            }
            *self = Self { pools: std::mem::take(&mut self.pools), ..Self::default() };
        }
        Ok(())
    }

    /// # Safety
    /// The GPU is done with the sets.
    pub(crate) unsafe fn destroy(self, device: &ash::Device) {
        for pool in self.pools {
            // SAFETY: the caller's promise.
            unsafe { device.destroy_descriptor_pool(pool, None) };
        }
    }
}
