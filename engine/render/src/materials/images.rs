//! Keeps the texels of every image on the device, in as many buffers as they take.

use std::ops::Range;

use alhazen_gpu::{Buffer, Device, GpuError};
use alhazen_scene::Image;
use alhazen_shaders::shared::ImageRecord;
use bevy_ecs::prelude::*;
use range_alloc::RangeAllocator;
use rustc_hash::FxHashMap;

/// 256 MiB: a quarter of the largest allocation that Vulkan promises on every device. A larger
/// image gets a page to itself.
const PAGE_TEXELS: usize = 64 << 20;

struct Page {
    texels: Buffer<u32>,
    free: RangeAllocator<usize>,
}

struct Placement {
    page: u64,
    range: Range<usize>,
    record: ImageRecord,
}

#[derive(Default)]
pub(super) struct ImagePages {
    /// By their device addresses.
    pages: FxHashMap<u64, Page>,
    placements: FxHashMap<Entity, Placement>,
}

impl ImagePages {
    pub fn record(&self, image: Entity) -> Option<ImageRecord> {
        self.placements.get(&image).map(|placement| placement.record)
    }

    /// Frees the image's texels, and its page if that was the last image in it.
    pub fn remove(&mut self, image: Entity) {
        let Some(Placement { page: address, range, .. }) = self.placements.remove(&image) else {
            return;
        };
        let page = self.pages.get_mut(&address).expect("a page outlives its images");
        page.free.free_range(range);
        if page.free.is_empty() {
            self.pages.remove(&address);
        }
    }

    /// Uploads new images and replaces old ones. Each must be [`is_whole`].
    pub fn upload(&mut self, device: &Device, images: &[(Entity, &Image)]) -> Result<(), GpuError> {
        images.iter().for_each(|&(entity, _)| self.remove(entity));
        for (index, &(entity, image)) in images.iter().enumerate() {
            let (address, range) = match self.find_room(image.texels.len()) {
                Some(room) => room,
                None => {
                    let sizes = images[index..].iter().map(|(_, image)| image.texels.len());
                    (self.open_page(device, page_size(sizes), image)?, 0..image.texels.len())
                }
            };
            let page = &self.pages[&address];
            write_texels(&page.texels, range.start, &image.texels)?;
            let record = ImageRecord {
                address: address + (range.start * size_of::<u32>()) as u64,
                width: image.width,
                height: image.height,
            };
            self.placements.insert(entity, Placement { page: address, range, record });
        }
        Ok(())
    }

    fn find_room(&mut self, texels: usize) -> Option<(u64, Range<usize>)> {
        self.pages
            .iter_mut()
            .find_map(|(&address, page)| Some((address, page.free.allocate_range(texels).ok()?)))
    }

    /// Adds a page, with room taken for `first` at its start.
    fn open_page(&mut self, device: &Device, size: usize, first: &Image) -> Result<u64, GpuError> {
        let texels = Buffer::new(device, "textures", size)?;
        let mut free = RangeAllocator::new(0..size);
        free.allocate_range(first.texels.len()).expect("a page holds its first image");
        let address = texels.address();
        self.pages.insert(address, Page { texels, free });
        Ok(address)
    }
}

/// Whether the image has texels, and as many as its size says.
pub(super) fn is_whole(image: &Image) -> bool {
    let count = image.width.checked_mul(image.height);
    count.is_some_and(|count| count > 0 && count as usize == image.texels.len())
}

/// The size of a page that the next images fill exactly. It holds at least one.
fn page_size(mut sizes: impl Iterator<Item = usize>) -> usize {
    let mut total = sizes.next().unwrap_or_default();
    for size in sizes {
        if total + size > PAGE_TEXELS {
            break;
        }
        total += size;
    }
    total
}

fn write_texels(page: &Buffer<u32>, first: usize, texels: &[[u8; 4]]) -> Result<(), GpuError> {
    match bytemuck::try_cast_slice(texels) {
        Ok(words) => page.write(first, words),
        Err(_misaligned) => page.write(first, &bytemuck::pod_collect_to_vec(texels)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_are_filled_exactly_and_bounded() {
        let third = PAGE_TEXELS / 3;
        assert_eq!(page_size([5, 7].into_iter()), 12);
        assert_eq!(page_size([third; 5].into_iter()), 3 * third);
        assert_eq!(page_size([2 * PAGE_TEXELS, 1].into_iter()), 2 * PAGE_TEXELS);
    }
}
