//! Bounds how many volumes a ray can be in at once, for which the kernels keep registers.

use alhazen_scene::Bounds;

/// As a share of their size: boxes this near count as overlapping, since rounding may make them.
const SLACK: f64 = 1e-4;

/// No point is in more of the boxes than this. They are sorted into groups without any overlap.
pub(super) fn most_overlap(boxes: &[Bounds]) -> u32 {
    let mut groups: Vec<Vec<&Bounds>> = Vec::new();
    for new in boxes {
        match groups.iter_mut().find(|group| group.iter().all(|old| are_apart(old, new))) {
            Some(group) => group.push(new),
            None => groups.push(vec![new]),
        }
    }
    groups.len() as u32
}

fn are_apart(a: &Bounds, b: &Bounds) -> bool {
    (a.min - b.max).max(b.min - a.max).max_element() > SLACK * a.radius().min(b.radius())
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;

    #[test]
    fn counts_boxes_that_share_a_point() {
        let overlap = |starts: &[f64]| {
            let cube = |&x: &f64| Bounds { min: DVec3::X * x, max: DVec3::X * x + 1.0 };
            most_overlap(&starts.iter().map(cube).collect::<Vec<_>>())
        };
        assert_eq!(overlap(&[0.0, 2.0, 4.0]), 1);
        assert_eq!(overlap(&[0.0, 0.7, 1.4, 2.1]), 2);
        assert_eq!(overlap(&[0.0, 0.1, 0.2, 5.0]), 3);
    }
}
