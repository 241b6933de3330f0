//! Morph targets.

use std::ops::{Add, Mul};
use std::sync::Arc;

use bevy_ecs::prelude::*;
use glam::{Mat3, Vec2, Vec3, Vec4};

use super::{RestPart, per_vertex};
use crate::MeshPart;

/// What is added to the attributes of a [`MeshPart`] at a weight of 1.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    /// Added to the positions.
    pub positions: Option<Arc<[Vec3]>>,
    /// Added to the normals.
    pub normals: Option<Arc<[Vec3]>>,
    /// Added to the tangents. Where no target has them, tangents turn with their triangles.
    pub tangents: Option<Arc<[Vec3]>>,
    /// Added to each UV set.
    pub uvs: Vec<Option<Arc<[Vec2]>>>,
    /// Added to the colours.
    pub colors: Option<Arc<[Vec4]>>,
}

/// How much of each [`MorphTarget`] a [`RestMesh`](crate::RestMesh) takes.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct MorphWeights(pub Vec<f32>);

/// The targets that have a weight.
struct Active<'a>(Vec<(&'a MorphTarget, f32)>);

impl MorphWeights {
    pub(super) fn morph(&self, rest: &RestPart) -> MeshPart {
        let weighted = rest.targets.iter().zip(self.0.iter().copied());
        let active = Active(weighted.filter(|&(_, weight)| weight != 0.0).collect());
        let mut part = rest.part.clone();
        let moved = active.add(&mut part.positions, |t| t.positions.as_deref(), |&p, d| p + d);
        if let Some(normals) = &mut part.normals {
            active.add(normals, |t| t.normals.as_deref(), |&n, d| (n + d).normalize_or(n));
        }
        if let Some(tangents) = &mut part.tangents {
            let turn =
                |t: &Vec4, d: Vec3| (t.truncate() + d).normalize_or(t.truncate()).extend(t.w);
            if !active.add(tangents, |t| t.tangents.as_deref(), turn) && moved {
                *tangents = carry_tangents(tangents, &rest.part, &part.positions);
            }
        }
        for (set, uvs) in part.uvs.iter_mut().enumerate() {
            active.add(uvs, |t| t.uvs.get(set)?.as_deref(), |&uv, d| uv + d);
        }
        if let Some(colors) = &mut part.colors {
            let tint = |&color: &Vec4, d: Vec4| (color + d).clamp(Vec4::ZERO, Vec4::ONE);
            active.add(colors, |t| t.colors.as_deref(), tint);
        }
        part
    }
}

impl<'a> Active<'a> {
    /// Applies the weighted sum of one attribute's deltas. False if no target has any.
    fn add<T, D>(
        &self,
        values: &mut Arc<[T]>,
        deltas_of: impl Fn(&'a MorphTarget) -> Option<&'a [D]>,
        apply: impl Fn(&T, D) -> T + Sync,
    ) -> bool
    where
        T: Copy + Default + Send + Sync,
        D: 'a + Copy + Default + Sync + Add<Output = D> + Mul<f32, Output = D>,
    {
        let terms: Vec<(&[D], f32)> = self
            .0
            .iter()
            .filter_map(|&(target, weight)| Some((deltas_of(target)?, weight)))
            .collect();
        if !terms.is_empty() {
            *values = per_vertex(values.len(), |vertex| {
                let scaled = terms.iter().map(|&(deltas, weight)| deltas[vertex] * weight);
                apply(&values[vertex], scaled.fold(D::default(), D::add))
            });
        }
        !terms.is_empty()
    }
}

/// Moves each tangent by the deformation gradients of the triangles around its vertex, weighted by
/// area. Unlike generating them again, this splits no vertex and so keeps the triangles.
fn carry_tangents(tangents: &[Vec4], rest: &MeshPart, moved: &[Vec3]) -> Arc<[Vec4]> {
    let mut sums = vec![Vec3::ZERO; tangents.len()];
    for triangle in rest.triangles.iter() {
        let corners = triangle.map(|corner| corner as usize);
        let [a, b, c] = corners.map(|corner| rest.positions[corner]);
        let normal = (b - a).cross(c - a);
        let rest_from_edges = Mat3::from_cols(b - a, c - a, normal.normalize());
        let [a, b, c] = corners.map(|corner| moved[corner]);
        let moved_from_edges = Mat3::from_cols(b - a, c - a, Vec3::ZERO);
        let gradient = moved_from_edges * rest_from_edges.inverse() * normal.length();
        if gradient.is_finite() {
            for corner in corners {
                sums[corner] += gradient * tangents[corner].truncate();
            }
        }
    }
    let carried = sums.iter().zip(tangents);
    carried.map(|(sum, rest)| sum.normalize_or(rest.truncate()).extend(rest.w)).collect()
}
