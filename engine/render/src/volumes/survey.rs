//! Samples a volume's shader all over its box, in submissions that stay short.

use std::time::Instant;

use alhazen_gpu::{Bindings, Buffer, Device, GpuError, Kernel, Push, Threads};
use alhazen_shaders::KernelSource;
use alhazen_shaders::shared::{Survey, SurveyBlock};

use super::grids::block_count;

/// The first submission knows nothing of how slow the shader is.
const FIRST_BLOCKS: u32 = 1 << 10;
const MOST_BLOCKS: u32 = 1 << 16;
/// Submissions grow while they are shorter than this.
const SHORT_SECONDS: f64 = 0.04;
const GROWTH: u32 = 4;

pub(super) struct Surveyor {
    source: KernelSource,
    kernel: Kernel,
    blocks: Buffer<SurveyBlock>,
}

#[derive(Bindings)]
struct Pass<'a> {
    survey: Push<Survey>,
    survey_blocks: &'a Buffer<SurveyBlock>,
}

impl Surveyor {
    /// `kept`, if that was compiled from the same source.
    pub fn new(
        device: &Device,
        source: KernelSource,
        kept: Option<Self>,
    ) -> Result<Self, GpuError> {
        if let Some(kept) = kept.filter(|kept| kept.source == source) {
            return Ok(kept);
        }
        let blocks = Buffer::new(device, "survey blocks", MOST_BLOCKS as usize)?;
        Ok(Self { kernel: Kernel::new(device, &source)?, source, blocks })
    }

    /// The blocks of one volume of the table in `scene`. They do not depend on the timing.
    pub fn survey(
        &self,
        volume: u32,
        side: u32,
        scene: &impl Bindings,
    ) -> Result<Vec<SurveyBlock>, GpuError> {
        let (total, mut batch) = (block_count(side), FIRST_BLOCKS);
        let mut blocks = Vec::with_capacity(total as usize);
        while let first_block = blocks.len() as u32
            && first_block < total
        {
            let block_count = batch.min(total - first_block);
            let survey = Push(Survey { volume, first_block, block_count });
            let start = Instant::now();
            let pass = Pass { survey, survey_blocks: &self.blocks };
            self.kernel.run(&(pass, scene), Threads::Count(block_count))?;
            if start.elapsed().as_secs_f64() < SHORT_SECONDS {
                batch = (batch * GROWTH).min(MOST_BLOCKS);
            }
            blocks.extend(self.blocks.read(..block_count as usize)?);
        }
        Ok(blocks)
    }
}
