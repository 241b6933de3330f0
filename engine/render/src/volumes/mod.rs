//! Mirrors the world's volumes in the tables that `lib/volumes/` reads, and estimates from their
//! shaders the grids that steer sampling.

mod grids;
mod overlap;
mod regions;
mod survey;

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use alhazen_scene::Bounds;
use alhazen_shaders::shared::{PlacedVolume, VolumeCell, VolumeIndex};
use alhazen_shaders::user::Stage;
use alhazen_shaders::{Defines, KernelSource};
use bevy_ecs::prelude::*;
use bytemuck::Zeroable;

use self::grids::Grids;
use self::overlap::most_overlap;
use self::regions::Region;
pub(crate) use self::regions::is_invisible;
use self::survey::Surveyor;
use crate::shading::Shaders;
use crate::{RenderError, run};

/// The side of a grid, for up to so many volumes. Beyond, surveys would make loading slow.
const GRID_SIDES: [(usize, u32); 4] = [(6, 32), (16, 24), (256, 16), (usize::MAX, 8)];

/// The device's copy of every volume.
#[derive(Resource, Bindings)]
pub(crate) struct Volumes {
    volume_index: Buffer<VolumeIndex>,
    placed_volumes: Buffer<PlacedVolume>,
    volume_cells: Buffer<VolumeCell>,
    #[bindings(skip)]
    surveyed: Vec<Surveyed>,
    #[bindings(skip)]
    surveyor: Option<Surveyor>,
    #[bindings(skip)]
    overlap: u32,
}

struct Surveyed {
    region: Region,
    side: u32,
    grids: Grids,
}

pub(crate) fn install(world: &mut World, device: &Device) -> Result<(), GpuError> {
    world.insert_resource(Volumes {
        volume_index: Buffer::new(device, "volume index", 1)?,
        placed_volumes: Buffer::new(device, "placed volumes", 0)?,
        volume_cells: Buffer::new(device, "volume cells", 0)?,
        surveyed: Vec::new(),
        surveyor: None,
        overlap: 0,
    });
    Ok(())
}

/// Surveys the volumes that changed, and tells whether any did. Their shaders run, so those must
/// have been given the time and the camera.
pub(crate) fn sync(world: &mut World) -> Result<bool, RenderError> {
    let mut regions = run(world, regions::of_boxes)?;
    regions.extend(run(world, regions::of_meshes));
    regions.sort_by_key(|region| (region.entity.index_u32(), region.boundary));
    world.resource_scope(|world, mut volumes: Mut<Volumes>| {
        let shaders = world.resource::<Shaders>();
        let is_as_before = volumes.surveyed.iter().map(|old| &old.region).eq(&regions)
            && !regions.iter().any(|region| shaders.changed(region.shader));
        if !is_as_before {
            volumes.survey(&regions, shaders)?;
            volumes.upload()?;
        }
        Ok(!is_as_before)
    })
}

impl Volumes {
    pub fn define(&self, defines: &mut Defines) {
        let has_meshes = self.surveyed.iter().any(|volume| volume.region.boundary.is_some());
        defines.flag("HAS_VOLUMES", !self.surveyed.is_empty());
        defines.flag("HAS_MESH_VOLUMES", has_meshes);
        defines.number("VOLUME_OVERLAP", self.overlap.next_power_of_two());
    }

    /// Keeps the grids of the volumes that are as they were.
    fn survey(&mut self, regions: &[Region], shaders: &Shaders) -> Result<(), GpuError> {
        let mut previous = std::mem::take(&mut self.surveyed);
        let side = GRID_SIDES.iter().find(|(most, _)| regions.len() <= *most);
        let Some(&(_, side)) = side.filter(|_| !regions.is_empty()) else { return Ok(()) };
        let device = self.volume_index.device().clone();
        let records: Vec<_> = regions.iter().map(|region| region.record(side)).collect();
        self.placed_volumes = Buffer::from_slice(&device, "placed volumes", &records)?;
        let source = KernelSource::builtin("kernels/survey_volume.comp");
        let source = shaders.splice(source, &[Stage::Volume]);
        let surveyor = Surveyor::new(&device, source, self.surveyor.take())?;

        previous.retain(|old| old.side == side && !shaders.changed(old.region.shader));
        for ((number, &region), record) in (0..).zip(regions).zip(&records) {
            let volume = if let Some(kept) = previous.iter().position(|old| old.region == region) {
                previous.swap_remove(kept)
            } else {
                let blocks = surveyor.survey(number, side, &(&*self, shaders))?;
                Surveyed { region, side, grids: Grids::new(&blocks, side, record.size) }
            };
            self.surveyed.push(volume);
        }
        self.surveyor = Some(surveyor);
        Ok(())
    }

    fn upload(&mut self) -> Result<(), GpuError> {
        let (mut records, mut cells) = (Vec::new(), Vec::new());
        for Surveyed { region, side, grids } in &self.surveyed {
            let (first_cell, glows) = (cells.len() as u32, grids.glows.into());
            records.push(PlacedVolume { first_cell, glows, ..region.record(*side) });
            cells.extend_from_slice(&grids.cells);
        }
        let device = self.volume_index.device();
        self.placed_volumes = Buffer::from_slice(device, "placed volumes", &records)?;
        self.volume_cells = Buffer::from_slice(device, "volume cells", &cells)?;

        let boxes: Vec<_> = self.surveyed.iter().filter_map(|one| one.region.bounds()).collect();
        self.overlap = most_overlap(&boxes);
        let index = boxes.into_iter().reduce(Bounds::union).map(|all| VolumeIndex {
            min_world: all.min.as_vec3(),
            max_world: all.max.as_vec3(),
            count: records.len() as u32,
            padding: 0,
        });
        self.volume_index.write(0, &[index.unwrap_or_else(VolumeIndex::zeroed)])
    }
}
