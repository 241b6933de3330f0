//! Finds the best plane through a node by the surface area heuristic, with the spatial splits of
//! Stich, Friedrich and Dietrich 2009.

use glam::Vec3A;

use super::Aabb;

const OBJECT_BINS: usize = 32;
const SPATIAL_BINS: usize = 16;

/// A leaf, or the piece of it that lies in `bounds`.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub bounds: Aabb,
    pub leaf: u32,
}

impl Reference {
    /// The pieces below and above a plane, for a leaf of triangles (0, 1, 2) and (0, 2, 3).
    fn cut(&self, corners: &[Vec3A; 4], axis: usize, plane: f32) -> [Self; 2] {
        let (mut below, mut above) = (Aabb::EMPTY, Aabb::EMPTY);
        let heights = corners.map(|corner| corner[axis] - plane);
        for (&corner, height) in corners.iter().zip(heights) {
            if height <= 0.0 {
                below = below.including(corner);
            }
            if height >= 0.0 {
                above = above.including(corner);
            }
        }
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)] {
            if (heights[a] < 0.0) != (heights[b] < 0.0) {
                let along = heights[a] / (heights[a] - heights[b]);
                let point = corners[a] + (corners[b] - corners[a]) * along;
                let rounding = (corners[b] - corners[a]).abs() + point.abs();
                let rounding = rounding * (2.0 * f32::EPSILON);
                let crossing = Aabb { min: point - rounding, max: point + rounding };
                (below, above) = (below.union(crossing), above.union(crossing));
            }
        }
        below.max[axis] = below.max[axis].min(plane);
        above.min[axis] = above.min[axis].max(plane);
        [below, above].map(|side| Self { bounds: side.intersection(self.bounds), leaf: self.leaf })
    }
}

/// Equal slices of a box along each axis.
#[derive(Clone, Copy)]
struct Grid {
    origin: Vec3A,
    bins_per_metre: Vec3A,
    bins: usize,
}

impl Grid {
    fn new(bounds: Aabb, bins: usize) -> Self {
        let per_metre = bins as f32 / bounds.size();
        let bins_per_metre = Vec3A::select(per_metre.is_finite_mask(), per_metre, Vec3A::ZERO);
        Self { origin: bounds.min, bins_per_metre, bins }
    }

    #[inline]
    fn bins_of(&self, point: Vec3A) -> [usize; 3] {
        let place = (point - self.origin) * self.bins_per_metre;
        place.min(Vec3A::splat((self.bins - 1) as f32)).to_array().map(|bin| bin as u8 as usize)
    }

    /// Where `bin` starts.
    fn plane(&self, axis: usize, bin: usize) -> f32 {
        self.origin[axis] + bin as f32 / self.bins_per_metre[axis]
    }
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Aabb,
    entries: u32,
    exits: u32,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, entries: 0, exits: 0 };
}

/// What would lie on one side of a plane.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub bounds: Aabb,
    pub count: u32,
}

impl Side {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, count: 0 };

    fn with(self, bounds: Aabb, count: u32) -> Self {
        Self { bounds: self.bounds.union(bounds), count: self.count + count }
    }

    fn cost(self) -> f32 {
        self.bounds.area() * self.count as f32
    }
}

/// A plane between two bins.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub sides: [Side; 2],
    pub cost: f32,
    grid: Grid,
    axis: usize,
    first_above: usize,
}

impl Split {
    /// The best way to sort whole references by their centres, unless all centres coincide.
    pub fn by_object(references: &[Reference]) -> Option<Self> {
        // Most nodes are small, and clearing and sweeping bins would be most of their cost.
        match references.len() {
            ..=8 => Self::by_object_in::<8>(references),
            _ => Self::by_object_in::<OBJECT_BINS>(references),
        }
    }

    fn by_object_in<const BINS: usize>(references: &[Reference]) -> Option<Self> {
        let grid = Grid::new(Aabb::of(references.iter().map(|r| r.bounds.center())), BINS);
        let mut bins = [[Bin::EMPTY; BINS]; 3];
        for reference in references {
            for (row, index) in bins.iter_mut().zip(grid.bins_of(reference.bounds.center())) {
                let bin = &mut row[index];
                bin.bounds = bin.bounds.union(reference.bounds);
                bin.entries += 1;
                bin.exits += 1;
            }
        }
        Self::cheapest(grid, &bins)
    }

    /// The best plane if references that straddle it are cut in two.
    pub fn by_space(references: &[Reference], bounds: Aabb, leaves: &[[Vec3A; 4]]) -> Option<Self> {
        let grid = Grid::new(bounds, SPATIAL_BINS);
        let mut bins = [[Bin::EMPTY; SPATIAL_BINS]; 3];
        for reference in references {
            let (first, last) =
                (grid.bins_of(reference.bounds.min), grid.bins_of(reference.bounds.max));
            for (axis, row) in bins.iter_mut().enumerate() {
                let mut rest = *reference;
                for (next, bin) in (first[axis] + 1..).zip(&mut row[first[axis]..last[axis]]) {
                    let plane = grid.plane(axis, next);
                    let [below, above] = rest.cut(&leaves[rest.leaf as usize], axis, plane);
                    bin.bounds = bin.bounds.union(below.bounds);
                    rest = above;
                }
                row[last[axis]].bounds = row[last[axis]].bounds.union(rest.bounds);
                row[first[axis]].entries += 1;
                row[last[axis]].exits += 1;
            }
        }
        Self::cheapest(grid, &bins)
    }

    fn cheapest<const BINS: usize>(grid: Grid, bins: &[[Bin; BINS]; 3]) -> Option<Self> {
        let mut best: Option<Self> = None;
        for (axis, row) in bins.iter().enumerate() {
            let (mut above, mut side) = ([Side::EMPTY; BINS], Side::EMPTY);
            for (index, bin) in row.iter().enumerate().rev() {
                side = side.with(bin.bounds, bin.exits);
                above[index] = side;
            }
            let mut below = Side::EMPTY;
            for (first_above, bin) in (1..BINS).zip(row) {
                below = below.with(bin.bounds, bin.entries);
                let sides = [below, above[first_above]];
                let cost = sides[0].cost() + sides[1].cost();
                if sides.iter().all(|side| side.count > 0) && best.is_none_or(|b| cost < b.cost) {
                    best = Some(Self { sides, cost, grid, axis, first_above });
                }
            }
        }
        best
    }

    /// Carries out a split by object in place, and returns how many references lie below.
    pub fn partition(&self, references: &mut [Reference]) -> usize {
        let mut below = 0;
        for index in 0..references.len() {
            let bin = self.grid.bins_of(references[index].bounds.center())[self.axis];
            references.swap(below, index);
            below += usize::from(bin < self.first_above);
        }
        below
    }

    /// Carries out a split by space. A straddler stays whole on one side where that is cheaper.
    pub fn distribute(
        &self,
        references: &[Reference],
        leaves: &[[Vec3A; 4]],
    ) -> [Vec<Reference>; 2] {
        let (axis, mut sides) = (self.axis, self.sides);
        let plane = self.grid.plane(axis, self.first_above);
        let mut lists = sides.map(|side| Vec::with_capacity(side.count as usize));
        for reference in references {
            if reference.bounds.max[axis] <= plane {
                lists[0].push(*reference);
                continue;
            }
            if reference.bounds.min[axis] >= plane {
                lists[1].push(*reference);
                continue;
            }
            let extra_cost_whole = |side: usize| {
                let grown = sides[side].with(reference.bounds, 0);
                grown.cost() - sides[side].cost() - sides[1 - side].bounds.area()
            };
            let side = usize::from(extra_cost_whole(1) < extra_cost_whole(0));
            if extra_cost_whole(side) < 0.0 {
                sides[side] = sides[side].with(reference.bounds, 0);
                sides[1 - side].count = sides[1 - side].count.saturating_sub(1);
                lists[side].push(*reference);
            } else {
                let pieces = reference.cut(&leaves[reference.leaf as usize], axis, plane);
                for (list, piece) in lists.iter_mut().zip(pieces) {
                    list.extend((!piece.bounds.is_empty()).then_some(piece));
                }
            }
        }
        lists
    }
}
