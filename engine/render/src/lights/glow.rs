//! Estimates how bright an emissive texture is over a triangle.

use std::ops::Range;

use alhazen_scene::{Image, Texture, Wrap};
use glam::{Mat2, UVec2, Vec2};

/// The most blocks along a side of an image.
const MOST_BLOCKS: u32 = 1024;

/// A summed-area table (Crow 1984) of an image's brightness, over square blocks of texels. It is
/// in integers, so that black sums to exactly zero.
pub(super) struct Glow {
    size: UVec2,
    block: u32,
    /// The length of a row of `sums`, which begin with a row and a column of zeros.
    stride: usize,
    sums: Vec<u64>,
}

/// The brightness of white.
const WHITE: f32 = 3.0 * 65535.0;

impl Glow {
    pub(super) fn new(image: &Image) -> Self {
        let linear: [u64; 256] = std::array::from_fn(|byte| {
            let srgb = byte as f32 / 255.0;
            let value =
                if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
            (value * WHITE / 3.0).round() as u64
        });
        let size = UVec2::new(image.width, image.height).max(UVec2::ONE);
        let block = size.max_element().div_ceil(MOST_BLOCKS);
        let stride = size.x.div_ceil(block) as usize + 1;
        let mut sums = vec![0; stride];
        let mut rows = image.texels.chunks(size.x as usize);
        for _ in 0..size.y.div_ceil(block) {
            sums.extend_from_within(sums.len() - stride..);
            let start = sums.len() - stride + 1;
            for row in rows.by_ref().take(block as usize) {
                let mut so_far = 0;
                for (sum, texels) in sums[start..].iter_mut().zip(row.chunks(block as usize)) {
                    so_far += texels
                        .iter()
                        .flat_map(|texel| &texel[..3])
                        .map(|&byte| linear[byte as usize])
                        .sum::<u64>();
                    *sum += so_far;
                }
            }
        }
        Self { size, block, stride, sums }
    }

    /// The mean brightness over the texels that a filter may read within the bounds of a triangle's
    /// UVs. It is zero only if the whole triangle is black.
    pub(super) fn over(&self, texture: &Texture, uvs: [Vec2; 3]) -> f32 {
        let linear = Mat2::from_scale_angle(texture.scale, -texture.rotation);
        let [a, b, c] = uvs.map(|uv| (linear * uv + texture.offset) * self.size.as_vec2());
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let columns = self.blocks(low.x..high.x, self.size.x, texture.sampler.wrap_u);
        let rows = self.blocks(low.y..high.y, self.size.y, texture.sampler.wrap_v);
        let (mut sum, mut blocks) = (0, 0);
        for (x, y) in columns.iter().flat_map(|x| rows.iter().map(move |y| (x, y))) {
            let row = |y: usize| {
                self.sums[y * self.stride + x.end] - self.sums[y * self.stride + x.start]
            };
            sum += row(y.end) - row(y.start);
            blocks += x.len() * y.len();
        }
        sum as f32 / (WHITE * blocks as f32 * (self.block * self.block) as f32)
    }

    /// The blocks along one side that are read for a span of coordinates in texels.
    fn blocks(&self, span: Range<f32>, size: u32, wrap: Wrap) -> [Range<usize>; 2] {
        // A bilinear filter reaches half a texel further; the rest is for rounding.
        const FILTER_REACH: f32 = 0.51;
        let first = i64::from((span.start - FILTER_REACH).floor() as i32);
        let last = i64::from((span.end + FILTER_REACH).floor() as i32);
        let (size, block) = (i64::from(size), i64::from(self.block));
        let blocks = |a: i64, b: i64| (a.min(b) / block) as usize..(a.max(b) / block) as usize + 1;
        if wrap == Wrap::Clamp {
            return [blocks(first.clamp(0, size - 1), last.clamp(0, size - 1)), 0..0];
        }
        if last - first >= size {
            return [blocks(0, size - 1), 0..0];
        }
        let wrapped = |texel: i64| {
            let flipped = wrap == Wrap::Mirror && texel.div_euclid(size) % 2 != 0;
            if flipped { size - 1 - texel.rem_euclid(size) } else { texel.rem_euclid(size) }
        };
        let copy = |from: i64, to: i64| blocks(wrapped(from), wrapped(to));
        let seam = last.div_euclid(size) * size;
        if seam > first {
            [copy(first, seam - 1), copy(seam, last)]
        } else {
            [copy(first, last), 0..0]
        }
    }
}

#[cfg(test)]
mod tests {
    use alhazen_scene::Sampler;
    use bevy_ecs::entity::Entity;

    use super::*;

    /// The estimate for a sliver from `u` to `u + 0.1` of an image whose left eighth is white.
    fn estimate(u: f32, wrap_u: Wrap) -> f32 {
        let texels = (0..64).map(|x| if x < 8 { [255; 4] } else { [0, 0, 0, 255] }).collect();
        let glow = Glow::new(&Image { width: 64, height: 1, texels });
        let sampler = Sampler { wrap_u, ..Sampler::default() };
        let texture = Texture { sampler, ..Texture::new(Entity::PLACEHOLDER) };
        glow.over(&texture, [Vec2::new(u, 0.0), Vec2::new(u + 0.1, 0.0), Vec2::new(u, 1.0)])
    }

    #[test]
    fn only_a_wholly_black_triangle_is_estimated_black() {
        assert_eq!(estimate(0.01, Wrap::Repeat), 1.0);
        assert_eq!(estimate(0.5, Wrap::Repeat), 0.0);
        assert!(estimate(0.13, Wrap::Repeat) > 0.0, "the filter reaches the last white texel");
        assert!(estimate(0.9, Wrap::Repeat) > 0.0, "the filter reaches across the seam");
        assert_eq!(estimate(0.95, Wrap::Mirror), 0.0);
        assert_eq!(estimate(1.89, Wrap::Mirror), 1.0);
        assert_eq!(estimate(-3.0, Wrap::Clamp), 1.0);
        assert_eq!(estimate(3.0, Wrap::Clamp), 0.0);
    }
}
