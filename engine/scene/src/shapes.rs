//! Generated meshes, with normals, UVs and tangents. Closed ones have no cracks: vertices on a seam
//! are equal bit for bit.

mod builder;

use std::f32::consts::{FRAC_PI_4, PI, TAU};

use builder::{Builder, Vertex};
use glam::{Vec2, Vec3, vec2, vec3};

use crate::MeshPart;

/// Steps around a round [`Shape`]: its outline is within a pixel of true at 3,000 pixels across.
const SEGMENTS: usize = 96;

/// A simple shape about the origin, which reaches from -1 to 1 and stands along +Y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// Of radius 1.
    Sphere,
    /// A cube.
    #[serde(alias = "cube")]
    Box,
    /// A cube whose edges have a radius of 0.15.
    RoundedBox,
    /// A square in the XZ plane that faces +Y.
    Plane,
    /// A circle in the XZ plane that faces +Y.
    Disc,
    /// With both caps.
    Cylinder,
    /// With its tip up and its base closed.
    Cone,
    /// A ring that lies flat, with a tube of radius 0.3.
    Torus,
}

impl Shape {
    /// What a scene file calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Box => "box",
            Self::RoundedBox => "rounded-box",
            Self::Plane => "plane",
            Self::Disc => "disc",
            Self::Cylinder => "cylinder",
            Self::Cone => "cone",
            Self::Torus => "torus",
        }
    }

    /// The shape's triangles.
    pub fn mesh(self) -> MeshPart {
        let (top, bottom) = (Vec2::Y, Vec2::NEG_Y);
        let (top_rim, bottom_rim) = (vec2(1.0, 1.0), vec2(1.0, -1.0));
        let steps = SEGMENTS / 2;
        let around = |step: usize, angle: f32| {
            let (sin, cos) = (angle * step as f32 / steps as f32).sin_cos();
            vec2(sin, cos)
        };
        match self {
            Self::Sphere => {
                let meridian = (0..steps).map(|step| around(step, PI)).chain([bottom]);
                lathe(&[&meridian.collect::<Vec<_>>()], SEGMENTS)
            }
            Self::Box => rounded_box(Vec3::ONE, 0.0),
            Self::RoundedBox => rounded_box(Vec3::ONE, 0.15),
            Self::Plane => sheet(1, 1, |uv| vec3(uv.x, 0.5, uv.y) * 2.0 - 1.0),
            Self::Disc => lathe(&[&[Vec2::ZERO, Vec2::X]], SEGMENTS),
            Self::Cylinder => {
                lathe(&[&[top, top_rim], &[top_rim, bottom_rim], &[bottom_rim, bottom]], SEGMENTS)
            }
            Self::Cone => lathe(&[&[top, bottom_rim], &[bottom_rim, bottom]], SEGMENTS),
            Self::Torus => {
                let tube = (0..=steps).map(|step| Vec2::X * 0.7 + around(step % steps, TAU) * 0.3);
                lathe(&[&tube.collect::<Vec<_>>()], SEGMENTS)
            }
        }
    }
}

/// Turns an outline of `(radius, height)` points about +Y. The outline runs down the outside, in
/// smooth `runs` with a crease between them. An image wraps once around each run, or lies flat on
/// one that is level.
pub fn lathe(runs: &[&[Vec2]], segments: usize) -> MeshPart {
    let mut builder = Builder::default();
    for run in runs.iter().filter(|run| run.len() >= 2) {
        let mut lengths = vec![0.0];
        for pair in run.windows(2) {
            lengths.push(lengths[lengths.len() - 1] + pair[0].distance(pair[1]));
        }
        let is_level = run.iter().all(|point| point.y == run[0].y);
        let diameter = 2.0 * run.iter().map(|point| point.x).fold(0.0, f32::max);
        builder.grid(segments, run.len() - 1, |column, row| {
            let turn = (column % segments) as f32 / segments as f32;
            let (sin, cos) = (TAU * (turn - 0.5)).sin_cos();
            // Adding zero turns -0 into 0, so that the vertices of a pole are equal in every bit.
            let turned = |point: Vec2| vec3(point.x * sin, point.y, point.x * cos) + 0.0;
            let (position, normal) = (turned(run[row]), turned(outline_normal(run, row)));
            if is_level {
                let uv = vec2(position.x, position.z * normal.y) / diameter + 0.5;
                return Vertex { position, normal, tangent: Vec3::X, uv };
            }
            let uv = vec2(column as f32 / segments as f32, lengths[row] / lengths[run.len() - 1]);
            Vertex { position, normal, tangent: vec3(cos, 0.0, -sin), uv }
        });
    }
    builder.finish()
}

fn outline_normal(run: &[Vec2], index: usize) -> Vec2 {
    let last = run.len() - 1;
    let (before, after) = match index == 0 || index == last {
        true if run[0] == run[last] => (run[last - 1], run[1]),
        _ => (run[index.saturating_sub(1)], run[last.min(index + 1)]),
    };
    let normal = (after - before).perp().normalize_or(Vec2::X);
    let is_smooth_pole = run[index].x == 0.0 && run.len() > 2;
    if is_smooth_pole { vec2(0.0, normal.y.signum()) } else { normal }
}

/// A smooth surface through `position(uv)` over the unit square. Seen from its front, u runs right
/// and v down.
pub fn sheet(columns: usize, rows: usize, position: impl Fn(Vec2) -> Vec3) -> MeshPart {
    let cells = vec2(columns as f32, rows as f32);
    let mut builder = Builder::default();
    builder.grid(columns, rows, |column, row| {
        let uv = vec2(column as f32, row as f32) / cells;
        let along =
            |axis: Vec2| position(uv + axis / cells / 2.0) - position(uv - axis / cells / 2.0);
        let tangent = along(Vec2::X).normalize_or(Vec3::X);
        let normal = along(Vec2::Y).cross(tangent).normalize_or(Vec3::Y);
        Vertex { position: position(uv), normal, tangent, uv }
    });
    builder.finish()
}

/// A box from `-half_size` to `half_size`, whose edges have the given radius. An image covers each
/// face.
pub fn rounded_box(half_size: Vec3, radius: f32) -> MeshPart {
    let radius = radius.clamp(0.0, half_size.min_element());
    let core = half_size - radius;
    // A face owns 45 degrees of each of its edges, in steps of equal angle.
    let steps = if radius > 0.0 { 6 } else { 0 };
    let stops = |axis: Vec3| -> Vec<f32> {
        let slopes = (0..steps).map(|step| (FRAC_PI_4 * step as f32 / steps as f32).tan());
        let side = slopes.chain([1.0]).map(|slope| core.dot(axis.abs()) + radius * slope);
        side.clone().rev().map(|stop| -stop).chain(side).collect()
    };
    let mut builder = Builder::default();
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        let right = Vec3::Y.cross(outward).normalize_or(Vec3::X);
        let down = right.cross(outward);
        let (across, along) = (stops(right), stops(down));
        builder.grid(across.len() - 1, along.len() - 1, |column, row| {
            let on_face = outward * (core + radius) + right * across[column] + down * along[row];
            let on_core = on_face.clamp(-core, core);
            let normal = (on_face - on_core).normalize_or(outward);
            Vertex {
                position: on_core + normal * radius,
                normal,
                tangent: right.reject_from(normal).normalize(),
                uv: 0.5 - vec2(across[column] / across[0], along[row] / along[0]) / 2.0,
            }
        });
    }
    builder.finish()
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    const SOLIDS: [(Shape, f32); 6] = [
        (Shape::Sphere, 4.0 / 3.0 * PI),
        (Shape::Box, 8.0),
        (Shape::RoundedBox, 7.889),
        (Shape::Cylinder, TAU),
        (Shape::Cone, TAU / 3.0),
        (Shape::Torus, TAU * 0.7 * PI * 0.09),
    ];

    #[test]
    fn solids_are_closed_and_hold_their_volume() {
        for (shape, expected) in SOLIDS {
            let part = shape.mesh();
            let mut volume = 0.0;
            let mut crossings = HashMap::<_, i32>::new();
            for triangle in part.triangles.iter() {
                let corners = triangle.map(|corner| part.positions[corner as usize]);
                volume += corners[0].dot(corners[1].cross(corners[2])) / 6.0;
                let [a, b, c] = corners.map(|corner| corner.to_array().map(f32::to_bits));
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    *crossings.entry((from.min(to), from.max(to))).or_default() +=
                        from.cmp(&to) as i32;
                }
            }
            assert!(crossings.values().all(|&net| net == 0), "{shape:?} has a crack");
            assert!((volume / expected - 1.0).abs() < 0.005, "{shape:?} holds {volume}");
        }
    }

    #[test]
    fn frames_agree_with_the_winding_and_the_uvs() {
        for shape in SOLIDS.map(|(shape, _)| shape).into_iter().chain([Shape::Plane, Shape::Disc]) {
            let part = shape.mesh();
            for triangle in part.triangles.iter() {
                let [a, b, c] = triangle.map(|corner| corner as usize);
                let normal = part.normals.as_ref().unwrap()[a];
                let tangent = part.tangents.as_ref().unwrap()[a].truncate();
                let [e1, e2] = [b, c].map(|corner| part.positions[corner] - part.positions[a]);
                let [d1, d2] = [b, c].map(|corner| part.uvs[0][corner] - part.uvs[0][a]);
                let along_u = (e1 * d2.y - e2 * d1.y) / d1.perp_dot(d2);
                assert!(normal.dot(e1.cross(e2).normalize()) > 0.98, "{shape:?} normal");
                assert!(tangent.dot(along_u.normalize()) > 0.8, "{shape:?} tangent");
                assert!(d1.perp_dot(d2) < 0.0, "{shape:?} mirrors its image");
            }
        }
    }
}
