//! The environment, and the layout of the pyramid that samples it.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};

use crate::{ShaderStruct, shader_constants};

/// All of the environment but its tables.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, ShaderStruct)]
pub struct EnvironmentLight {
    /// Multiplies the texels. Without a map, the radiance itself.
    pub scale: Vec3,
    /// The pyramid's last level, which is `1 << levels` patches wide.
    pub levels: u32,
    /// The map's width and height in texels.
    pub size: UVec2,
    /// The cosine and sine of the map's turn about +Y.
    pub rotation: Vec2,
}

shader_constants! { EnvironmentLight {
    /// The rows of cells in the table of ambient light, which has twice as many columns.
    AMBIENT_ROWS: u32 = 48;
    /// The cells of this level are *tiles*. The levels above it exist once for each bin of normals.
    ENVIRONMENT_TILE_LEVEL: u32 = 5;
    /// The number of nodes in the levels above the tiles.
    ENVIRONMENT_NODES_PER_BIN: u32 = 1 + 4 + 12 + 40 + 144;
    /// Normals are rounded to an octahedral grid of this side: odd, so that the axes lie on it.
    ENVIRONMENT_BIN_GRID: u32 = 13;
    /// The bin after the grid's, for receivers that take light from any side.
    ENVIRONMENT_BIN_ANY_SIDE: u32 = 13 * 13;
}}
