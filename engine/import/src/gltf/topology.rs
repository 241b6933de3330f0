//! From the seven primitive modes to plain lists of points, lines or triangles.

use super::fault::{Result, malformed};

pub const TRIANGLE_LIST: u32 = 4;

/// What a primitive is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Points,
    Lines,
    Triangles,
}

/// Lists each element's vertices in turn. A strip, loop or fan starts anew at the index `restart`.
pub fn to_list(
    mode: u32,
    mut indices: Vec<u32>,
    restart: Option<u32>,
) -> Result<(Shape, Vec<u32>)> {
    let runs = indices.split(|&index| Some(index) == restart);
    Ok(match mode {
        0 => (Shape::Points, indices),
        1 => {
            indices.truncate(indices.len() / 2 * 2);
            (Shape::Lines, indices)
        }
        2 => {
            (Shape::Lines, runs.flat_map(|run| line_strip(run).chain(closing_line(run))).collect())
        }
        3 => (Shape::Lines, runs.flat_map(line_strip).collect()),
        TRIANGLE_LIST => {
            indices.truncate(indices.len() / 3 * 3);
            (Shape::Triangles, indices)
        }
        5 => (Shape::Triangles, runs.flat_map(triangle_strip).flatten().collect()),
        6 => (Shape::Triangles, runs.flat_map(triangle_fan).flatten().collect()),
        _ => return Err(malformed(format!("mode {mode} is none that glTF defines (0 to 6)"))),
    })
}

fn line_strip(run: &[u32]) -> impl Iterator<Item = u32> {
    run.windows(2).flatten().copied()
}

fn closing_line(run: &[u32]) -> impl Iterator<Item = u32> {
    (run.len() > 2).then(|| [run[run.len() - 1], run[0]]).into_iter().flatten()
}

/// Leaves out the triangles with a repeated vertex, which only stitch strips together.
fn triangle_strip(run: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    let wound = run.windows(3).enumerate().map(|(i, w)| [w[0], w[1 + i % 2], w[2 - i % 2]]);
    wound.filter(|[a, b, c]| a != b && b != c && a != c)
}

fn triangle_fan(run: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    run.windows(2).skip(1).map(|edge| [edge[0], edge[1], run[0]])
}

/// Renumbers `indices` to the vertices that they use, and returns those.
pub fn compact(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    used
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_mode_follows_the_specification() {
        let list = |mode| to_list(mode, vec![0, 1, 2, 3, 4], None).unwrap().1;
        assert_eq!(list(1), [0, 1, 2, 3]);
        assert_eq!(list(2), [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]);
        assert_eq!(list(3), [0, 1, 1, 2, 2, 3, 3, 4]);
        assert_eq!(list(4), [0, 1, 2]);
        assert_eq!(list(5), [0, 1, 2, 1, 3, 2, 2, 3, 4]);
        assert_eq!(list(6), [1, 2, 0, 2, 3, 0, 3, 4, 0]);
    }

    #[test]
    fn a_strip_restarts_with_its_first_winding() {
        let (_, list) = to_list(5, vec![0, 1, 2, 255, 3, 4, 5], Some(255)).unwrap();
        assert_eq!(list, [0, 1, 2, 3, 4, 5]);
    }
}
