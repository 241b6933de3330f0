//! The pipelines of dropped kernels, kept for the next scene that needs the same code. Compiling
//! them is most of what it costs to load a small model.

use std::collections::VecDeque;

use ash::vk;

use crate::retire::Garbage;

/// The kernels of about ten differently specialised scenes.
const MOST_SPARES: usize = 96;

/// A pipeline that no kernel owns.
pub(crate) struct Spare {
    pub spirv: Vec<u32>,
    pub pipeline: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
}

/// From the one that was dropped longest ago.
#[derive(Default)]
pub(crate) struct Spares(VecDeque<Spare>);

impl Spares {
    pub fn take(&mut self, spirv: &[u32]) -> Option<Spare> {
        self.0.remove(self.0.iter().position(|spare| spare.spirv == spirv)?)
    }

    /// Returns the one that has had to make room.
    #[must_use]
    pub fn keep(&mut self, spare: Spare) -> Option<Spare> {
        self.0.push_back(spare);
        if self.0.len() > MOST_SPARES { self.0.pop_front() } else { None }
    }

    pub fn take_all(&mut self) -> VecDeque<Spare> {
        std::mem::take(&mut self.0)
    }
}

impl From<Spare> for Garbage {
    fn from(spare: Spare) -> Self {
        Self::Kernel(spare.pipeline, spare.layout, spare.set_layout)
    }
}
