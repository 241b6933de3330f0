//! The pyramid that warps the unit square onto an environment's [`Importance`].
//!
//! Its last level has a *patch* between each four weights of the grid, and a row more for the poles.
//! Level `k` is `2^k` cells wide and `2^k / 2 + 1` high, and a node holds the weights of a cell's
//! quarters. The levels above the *tiles* exist once for each bin of normals, weighted by how well
//! such a normal faces each tile, so sampling the product costs no more than sampling the map.
//!
//! The table holds each bin's levels, then the patches, then the levels from the tiles down.

use std::f32::consts::{PI, TAU};

use alhazen_shaders::shared::{
    ENVIRONMENT_BIN_ANY_SIDE, ENVIRONMENT_BIN_GRID, ENVIRONMENT_TILE_LEVEL,
};
use glam::{Vec2, Vec3, Vec4};

use super::importance::Importance;
use crate::lights::octahedral;

/// A tile counts until its middle is this far (a sine) below a bin's horizon: about the radius of a
/// tile plus that of a bin.
const HORIZON_MARGIN: f32 = 0.3;

pub(super) fn build(importance: &Importance) -> Vec<Vec4> {
    let levels = importance.levels;
    let mut patches = patches(importance);
    let (fine, tile_weights) = reduce(sums(&patches), levels, ENVIRONMENT_TILE_LEVEL);

    // A patch's corners become the density per steradian, times sin θ, given its tile.
    let patches_per_steradian = importance.weights.len() as f32 / (2.0 * PI * PI);
    let mut tile_directions = vec![Vec3::ZERO; tile_weights.len()];
    let azimuths: Vec<Vec2> = (1..=1 << levels)
        .map(|x| Vec2::from_angle(TAU * (x as f32 / (1 << levels) as f32 - 0.5)))
        .collect();
    let shift = levels - ENVIRONMENT_TILE_LEVEL;
    for (y, row) in patches.chunks_mut(1 << levels).enumerate() {
        let (sin_theta, cos_theta) = (TAU * y as f32 / (1 << levels) as f32).sin_cos();
        for (x, (patch, azimuth)) in row.iter_mut().zip(&azimuths).enumerate() {
            let tile = (y >> shift << ENVIRONMENT_TILE_LEVEL) + (x >> shift);
            if tile_weights[tile] > 0.0 {
                *patch = *patch / tile_weights[tile] * (4.0 * patches_per_steradian);
                let direction = Vec3::new(sin_theta * azimuth.x, cos_theta, sin_theta * azimuth.y);
                tile_directions[tile] += patch.element_sum() * direction;
            }
        }
    }
    tile_directions.iter_mut().for_each(|direction| *direction = direction.normalize_or_zero());

    let bins = (0..=ENVIRONMENT_BIN_ANY_SIDE).flat_map(|bin| {
        let normal = bin_normal(bin);
        let tiles = tile_weights.iter().zip(&tile_directions);
        let mut pmfs: Vec<f32> = tiles.map(|(weight, &to)| weight * facing(normal, to)).collect();
        let total = pmfs.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        pmfs.iter_mut().for_each(|pmf| *pmf /= total);
        reduce(pmfs, ENVIRONMENT_TILE_LEVEL, 0).0
    });
    bins.chain(patches).chain(fine).collect()
}

/// Patch (x, y) lies between columns x and x + 1, and rows y - 1 and y. Past a pole weights are 0.
fn patches(importance: &Importance) -> Vec<Vec4> {
    let width = 1 << importance.levels;
    let beyond = vec![0.0; width];
    let rows = || importance.weights.chunks(width);
    let pairs = [&beyond[..]].into_iter().chain(rows()).zip(rows().chain([&beyond[..]]));
    let mut patches = Vec::with_capacity(importance.weights.len() + width);
    for (upper, lower) in pairs {
        let columns = (0..width).map(|left| (left, (left + 1) & (width - 1)));
        patches.extend(columns.map(|(l, r)| Vec4::new(upper[l], upper[r], lower[l], lower[r])));
    }
    patches
}

fn sums(nodes: &[Vec4]) -> Vec<f32> {
    nodes.iter().map(|node| node.element_sum()).collect()
}

/// From the weights of the cells of level `fine`: the nodes of the levels `coarse..fine`, in that
/// order, and the weights of the cells of level `coarse`.
fn reduce(mut weights: Vec<f32>, fine: u32, coarse: u32) -> (Vec<Vec4>, Vec<f32>) {
    let mut levels = Vec::new();
    for level in (coarse..fine).rev() {
        let width = 2 << level;
        weights.resize(weights.len().next_multiple_of(2 * width), 0.0);
        let mut nodes = Vec::with_capacity(weights.len() / 4);
        for rows in weights.chunks(2 * width) {
            let pairs = rows[..width].chunks(2).zip(rows[width..].chunks(2));
            nodes.extend(pairs.map(|(up, down)| Vec4::new(up[0], up[1], down[0], down[1])));
        }
        weights = sums(&nodes);
        levels.push(nodes);
    }
    (levels.into_iter().rev().flatten().collect(), weights)
}

fn bin_normal(bin: u32) -> Option<Vec3> {
    let grid = Vec2::new((bin % ENVIRONMENT_BIN_GRID) as f32, (bin / ENVIRONMENT_BIN_GRID) as f32);
    let point = 2.0 * grid / (ENVIRONMENT_BIN_GRID - 1) as f32 - 1.0;
    (bin != ENVIRONMENT_BIN_ANY_SIDE).then(|| octahedral::direction(point))
}

fn facing(normal: Option<Vec3>, direction: Vec3) -> f32 {
    normal.map_or(1.0, |normal| (normal.dot(direction) + HORIZON_MARGIN).max(0.0))
}
