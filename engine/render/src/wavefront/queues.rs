//! The lengths of the queues between the kernels, and the dispatches that they size.
//! `lib/path/queues.glsl` describes strands.

use std::ops::Range;

use alhazen_gpu::{Bindings, Buffer, Device, DeviceInfo, Frame, GpuError, Threads};
use alhazen_shaders::shared::{
    GROUP_SIZE, GroupCounts, PASSING_SEGMENTS, QUEUES_PER_SEGMENT, Queue, STRAND_TURN,
};

/// lavapipe runs no more threads.
const MOST_STRANDS: usize = 32;

/// The entries of each queue of a segment.
pub(super) type Lengths = [u32; QUEUES_PER_SEGMENT as usize];

/// One for each core of a CPU.
fn strands(device: &DeviceInfo) -> u32 {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    if device.is_cpu { cores.min(MOST_STRANDS) as u32 } else { 1 }
}

#[derive(Bindings)]
pub(super) struct Queues {
    queues: Buffer<Queue>,
    launches: Buffer<GroupCounts>,
    #[bindings(skip)]
    strands: u32,
}

impl Queues {
    pub fn new(device: &Device, segments: u32) -> Result<Self, GpuError> {
        let (strands, kept) = (strands(device.info()), segments_kept(segments));
        Ok(Self {
            queues: Buffer::new(device, "queues", (kept * strands) as usize)?,
            launches: Buffer::new(device, "launches", (kept * QUEUES_PER_SEGMENT) as usize)?,
            strands,
        })
    }

    pub fn holds(&self, segments: u32) -> bool {
        self.queues.len() >= (segments_kept(segments) * self.strands) as usize
    }

    /// The entries that one strand may need in a wave of so many paths.
    pub fn strand_length(&self, paths: u32) -> u32 {
        paths.div_ceil(self.strands * STRAND_TURN) * STRAND_TURN
    }

    /// The entries that all strands may need.
    pub fn entries(&self, paths: u32) -> usize {
        (self.strand_length(paths) * self.strands) as usize
    }

    pub fn empty(&self, frame: &mut Frame) {
        frame.fill(&self.queues, 0);
        frame.fill(&self.launches, 0);
    }

    /// One thread for each path of a wave.
    pub fn starting(&self, paths: u32) -> Threads<'_> {
        Threads::Groups([self.strand_length(paths) / GROUP_SIZE, self.strands, 1])
    }

    /// One thread for each entry of a queue.
    pub fn queued(&self, kind: u32, segment: u32) -> Threads<'_> {
        Threads::Queued(&self.launches, (segment * QUEUES_PER_SEGMENT + kind) as usize)
    }

    /// Those of each of the segments, over all strands.
    pub fn lengths(&self, segments: Range<u32>) -> Result<Vec<Lengths>, GpuError> {
        let strands = self.strands as usize;
        let queues =
            self.queues.read(segments.start as usize * strands..segments.end as usize * strands)?;
        let total = |strands: &[Queue]| {
            std::array::from_fn(|kind| strands.iter().map(|queue| queue.lengths[kind]).sum())
        };
        Ok(queues.chunks(strands).map(total).collect())
    }
}

/// The last segment fills queues for one more, and lights that are sampled in passing have their own.
fn segments_kept(segments: u32) -> u32 {
    segments + 1 + PASSING_SEGMENTS
}
