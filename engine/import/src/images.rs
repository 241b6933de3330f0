//! PNG, JPEG, WebP and KTX2, told apart by their first bytes. Gamma and colour profiles are ignored,
//! as glTF asks.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use alhazen_scene::Image;
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use bevy_ecs::prelude::*;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use crate::ImportError;

/// 16,384 squared: 1 GiB once decoded.
const MAX_TEXELS: u64 = 1 << 28;
/// Deflate packs at most 1,032 bytes into one, and a byte of PNG holds at most eight texels.
const MAX_TEXELS_PER_BYTE: u64 = 1032 * 8;
/// WebP and ETC1S store a plain colour in a few bytes at any size; this much of it is believed.
const MAX_PLAIN_TEXELS: u64 = 1 << 26;
const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";

/// Why an image could not be decoded.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ImageError {
    /// The first bytes are those of no format that we read.
    #[error("it is not a PNG, JPEG, WebP or KTX2 image; convert it to one of these")]
    UnknownFormat,
    /// The header asks for more than the limit.
    #[error("{width}x{height} is more than the limit of {MAX_TEXELS} texels; scale it down")]
    TooLarge {
        /// In texels.
        width: u32,
        /// In texels.
        height: u32,
    },
    /// The decoder gave up.
    #[error("the image is damaged: {0}")]
    Damaged(String),
}

impl From<image::ImageError> for ImageError {
    fn from(error: image::ImageError) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<basisu::Error> for ImageError {
    fn from(error: basisu::Error) -> Self {
        Self::Damaged(format!("it is not KTX2 in ETC1S or UASTC ({error:?})"))
    }
}

/// On an [`Image`] that is a file of its own: that file, by which a saved scene names it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct ImageFile(pub PathBuf);

/// Spawns the [`Image`] in a file, as for a shader's `image` parameter.
pub fn load_image(world: &mut World, file: &Path) -> Result<Entity, ImportError> {
    let unreadable = |cause: String| ImportError::Image { file: file.into(), cause };
    // Opening a pipe would wait for a writer.
    if !file.is_file() {
        return Err(unreadable("there is no such file".into()));
    }
    let bytes = fs::read(file).map_err(|error| unreadable(error.to_string()))?;
    let image = decode_image(&bytes).map_err(|error| unreadable(error.to_string()))?;
    Ok(world.spawn((image, ImageFile(file.into()))).id())
}

/// Decodes a PNG, JPEG, WebP or KTX2 file of any colour type and depth to 8-bit RGBA.
pub fn decode_image(bytes: &[u8]) -> Result<Image, ImageError> {
    if bytes.starts_with(KTX2_MAGIC) {
        return decode_ktx2(bytes);
    }
    let (format, plain_texels) = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => (format, 0),
        Ok(format @ ImageFormat::WebP) => (format, MAX_PLAIN_TEXELS),
        _ => return Err(ImageError::UnknownFormat),
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_TEXELS * u64::from(ColorType::Rgba16.bytes_per_pixel()));
    reader.limits(limits);
    let decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, bytes, plain_texels)?;
    let texels = match DynamicImage::from_decoder(decoder)? {
        // The commonest case, without a copy in between.
        DynamicImage::ImageRgb8(rgb) => {
            rgb.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect()
        }
        other => Arc::from(other.into_rgba8().as_chunks().0),
    };
    Ok(Image { width, height, texels })
}

fn decode_ktx2(bytes: &[u8]) -> Result<Image, ImageError> {
    /// Where the header gives the unpacked length of level 0, which the transcoder allocates.
    const UNPACKED_LENGTH_AT: usize = 96;
    /// A block of 4x4 texels in UASTC.
    const BLOCK_BYTES: u64 = 16;

    let transcoder = Transcoder::new(bytes)?;
    let (width, height) = transcoder.base_dimensions();
    check_size(width, height, bytes, MAX_PLAIN_TEXELS)?;
    let unpacked = bytes.get(UNPACKED_LENGTH_AT..).and_then(<[u8]>::first_chunk);
    let blocks = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
    if unpacked.is_none_or(|&length| u64::from_le_bytes(length) > blocks * BLOCK_BYTES) {
        return Err(ImageError::Damaged(format!("it is not one image of {width}x{height}")));
    }
    let rgba = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE)?;
    Ok(Image { width, height, texels: rgba.as_chunks().0.into() })
}

/// Checks a header's claim against the limit and against the bytes that are there.
fn check_size(width: u32, height: u32, bytes: &[u8], plain_texels: u64) -> Result<(), ImageError> {
    let texels = u64::from(width) * u64::from(height);
    if texels > MAX_TEXELS {
        return Err(ImageError::TooLarge { width, height });
    }
    let length = bytes.len() as u64;
    if texels == 0 || texels > plain_texels.max(length * MAX_TEXELS_PER_BYTE) {
        return Err(ImageError::Damaged(format!("{length} bytes cannot hold {width}x{height}")));
    }
    Ok(())
}
