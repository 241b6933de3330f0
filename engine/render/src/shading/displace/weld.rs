//! Finds the vertices that stand at the same place, as they do along seams and hard edges.

use alhazen_scene::Mesh;
use glam::{I64Vec3, Vec3};
use rustc_hash::FxHashMap;

/// As a share of the mesh's size: what rounding leaves between the two sides of a seam.
const TOLERANCE: f32 = 2e-6;
/// In tolerances. Few vertices are then near enough to a side of their cell to look beyond it.
const CELL_SIDE: f32 = 16.0;

/// Numbers the places of a mesh, and those that are added between them.
pub(super) struct Places {
    tolerance: f32,
    cells: FxHashMap<I64Vec3, Vec<(Vec3, u32)>>,
    count: u32,
}

impl Places {
    pub fn new(mesh: &Mesh) -> Self {
        let size = mesh.bounds().map_or(0.0, |bounds| bounds.radius() as f32);
        let tolerance = (TOLERANCE * size).max(f32::MIN_POSITIVE);
        Self { tolerance, cells: FxHashMap::default(), count: 0 }
    }

    /// A place that no vertex has yet.
    pub fn add(&mut self) -> u32 {
        self.count += 1;
        self.count - 1
    }

    /// The place of an earlier position that is as good as the same, or else a new one.
    pub fn of(&mut self, position: Vec3) -> u32 {
        if !position.is_finite() {
            return self.add();
        }
        let (low, high) =
            (self.cell(position - self.tolerance), self.cell(position + self.tolerance));
        let columns = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y)));
        let cells = columns.flat_map(|(x, y)| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z)));
        let mut near = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        if let Some(&(_, place)) = near.find(|(at, _)| at.abs_diff_eq(position, self.tolerance)) {
            return place;
        }
        let place = self.add();
        self.cells.entry(self.cell(position)).or_default().push((position, place));
        place
    }

    /// Round coordinates, which are common, lie in the middle of a cell.
    fn cell(&self, position: Vec3) -> I64Vec3 {
        (position.as_dvec3() / f64::from(CELL_SIDE * self.tolerance)).round().as_i64vec3()
    }
}
