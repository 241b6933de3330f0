//! Counts rays by the lengths of the queues that they stood in.

use std::ops::Sub;

use alhazen_shaders::shared::{QUEUE_RAYS, QUEUE_SHADOWS, QUEUES_PER_SEGMENT};

/// Rays that have been traced. One that is followed through glass or a volume counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RayCounts {
    /// From the camera: one for each sample of each pixel.
    pub camera: u64,
    /// The later rays of those paths.
    pub bounce: u64,
    /// Toward lights.
    pub shadow: u64,
}

impl RayCounts {
    /// Of all kinds.
    pub fn total(&self) -> u64 {
        self.camera + self.bounce + self.shadow
    }

    pub(super) fn add_queues(&mut self, segments: &[[u32; QUEUES_PER_SEGMENT as usize]]) {
        for lengths in segments {
            self.bounce += u64::from(lengths[QUEUE_RAYS as usize]);
            self.shadow += u64::from(lengths[QUEUE_SHADOWS as usize]);
        }
    }
}

impl Sub for RayCounts {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self {
            camera: self.camera - earlier.camera,
            bounce: self.bounce - earlier.bounce,
            shadow: self.shadow - earlier.shadow,
        }
    }
}
