//! Structures over triangles.

use std::sync::Arc;

use super::structure::{self, Level, Plan, Structure};
use crate::{Buffer, Device, GpuError};

/// Small structures are built so many at a time, which fills a GPU.
const MOST_PER_SUBMISSION: usize = 1024;

/// Three vertices. One that is not finite is never hit.
pub type Triangle = [[f32; 3]; 3];

/// Whether triangles will stay where they are.
pub enum Vertices {
    /// Their structure is compacted.
    Still,
    /// Their structure can be refitted. The one given is, if it has as many triangles.
    Moving(Option<BottomLevel>),
}

/// An acceleration structure over a list of triangles, whose indices ray queries report.
pub struct BottomLevel(pub(super) Arc<Structure>);

impl BottomLevel {
    /// A build cannot be interrupted, so this bounds the time of a submission, and its scratch
    /// memory. It is far below every device's limit.
    pub const MOST_TRIANGLES: usize = 1 << 21;

    /// A structure for each list. A [`TopLevel`](super::TopLevel) that places a refitted one must
    /// be updated before it is traced again.
    ///
    /// # Errors
    /// If the device has no ray queries or too little memory.
    ///
    /// # Panics
    /// If a list has more than [`Self::MOST_TRIANGLES`].
    pub fn build(
        device: &Device,
        lists: impl IntoIterator<Item = (Vec<Triangle>, Vertices)>,
    ) -> Result<Vec<Self>, GpuError> {
        let (mut built, mut batch) = (Vec::new(), Batch::default());
        for (triangles, vertices) in lists {
            assert!(
                triangles.len() <= Self::MOST_TRIANGLES,
                "too many triangles for one structure"
            );
            if !batch.has_room_for(triangles.len()) {
                built.extend(std::mem::take(&mut batch).build(device)?);
            }
            batch.add(device, triangles, vertices)?;
        }
        built.extend(batch.build(device)?);
        Ok(built)
    }

    /// The device memory that it takes.
    pub fn bytes(&self) -> u64 {
        self.0.storage.size
    }
}

/// The structures of one submission.
#[derive(Default)]
struct Batch {
    triangles: Vec<Triangle>,
    /// Each with the index of its first triangle.
    structures: Vec<(Arc<Structure>, usize)>,
}

impl Batch {
    fn has_room_for(&self, triangles: usize) -> bool {
        self.triangles.len() + triangles <= BottomLevel::MOST_TRIANGLES
            && self.structures.len() < MOST_PER_SUBMISSION
    }

    fn add(
        &mut self,
        device: &Device,
        triangles: Vec<Triangle>,
        vertices: Vertices,
    ) -> Result<(), GpuError> {
        let count = triangles.len() as u32;
        let fits = |it: &Structure| {
            it.plan.is_refittable && it.plan.count == count && it.storage.device.is(device)
        };
        let structure = match vertices {
            Vertices::Moving(Some(BottomLevel(previous))) if fits(&previous) => previous,
            _ => {
                let is_refittable = matches!(vertices, Vertices::Moving(_));
                Arc::new(Structure::new(
                    device,
                    Plan { level: Level::Bottom, count, is_refittable },
                )?)
            }
        };
        self.structures.push((structure, self.triangles.len()));
        // A NaN would make a triangle inactive, which no refit may change; a point stays active.
        let is_finite = |it: &Triangle| it.as_flattened().iter().all(|value| value.is_finite());
        let or_point = |triangle| Some(triangle).filter(is_finite).unwrap_or_default();
        self.triangles.extend(triangles.into_iter().map(or_point));
        Ok(())
    }

    fn build(self, device: &Device) -> Result<Vec<BottomLevel>, GpuError> {
        if self.structures.is_empty() {
            return Ok(Vec::new());
        }
        let input = Buffer::from_slice(device, "triangles", &self.triangles)?;
        let address = |first: usize| input.address() + (first * size_of::<Triangle>()) as u64;
        let jobs: Vec<_> =
            self.structures.iter().map(|(it, first)| (&**it, address(*first))).collect();
        // SAFETY: each structure is new, or is a refittable one whose only owner has given it up;
        // and `add` has matched it with finite triangles.
        unsafe { structure::build(device, &jobs) }?;

        let still: Vec<_> =
            jobs.iter().map(|job| job.0).filter(|it| !it.plan.is_refittable).collect();
        // SAFETY: they have just been built.
        let mut compacted =
            unsafe { structure::compact(device, &still) }?.into_iter().map(Arc::new);
        let finished = self.structures.into_iter().filter_map(|(structure, _)| {
            if structure.plan.is_refittable { Some(structure) } else { compacted.next() }
        });
        Ok(finished.map(BottomLevel).collect())
    }
}
