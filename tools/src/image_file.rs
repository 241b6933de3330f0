//! The image formats that pictures are written in.

use std::io::{self, Cursor};
use std::path::Path;

use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AnyChannel, AnyChannels, Compression, Encoding, FlatSamples, Image, Vec2, WritableImage,
};
use glam::UVec2;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::Error;
use crate::passes::Channel;

const JPEG_QUALITY: u8 = 95;
const REC_709: Chromaticities = Chromaticities {
    red: Vec2(0.64, 0.33),
    green: Vec2(0.3, 0.6),
    blue: Vec2(0.15, 0.06),
    white: Vec2(0.3127, 0.329),
};

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    /// 8-bit sRGB.
    Png,
    /// 8-bit sRGB, lossy.
    Jpeg,
    /// Linear radiance in 32-bit floats.
    Exr,
}

impl ImageFormat {
    /// The format that a file's extension names.
    pub fn of(file: &Path) -> Result<Self, Error> {
        match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Ok(Self::Png),
            Some("jpg" | "jpeg") => Ok(Self::Jpeg),
            Some("exr") => Ok(Self::Exr),
            _ => Err(Error::UnknownFormat(file.into())),
        }
    }
}

pub(crate) fn png(size: UVec2, pixels: &[[u8; 4]]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Adaptive);
    encode_rgb(encoder, size, pixels)?;
    Ok(bytes)
}

pub(crate) fn jpeg(size: UVec2, pixels: &[[u8; 4]]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    encode_rgb(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY), size, pixels)?;
    Ok(bytes)
}

fn encode_rgb(encoder: impl ImageEncoder, size: UVec2, pixels: &[[u8; 4]]) -> io::Result<()> {
    let rgb: Vec<u8> = pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    encoder.write_image(&rgb, size.x, size.y, ExtendedColorType::Rgb8).map_err(io::Error::other)
}

pub(crate) fn exr(size: UVec2, channels: Vec<Channel>) -> io::Result<Vec<u8>> {
    let (width, height) = (size.x as usize, size.y as usize);
    let in_floats = |Channel { name, values }| AnyChannel::new(name, FlatSamples::F32(values));
    let channels = AnyChannels::sort(channels.into_iter().map(in_floats).collect());
    // Scan lines in order: every reader takes them, and the same picture gives the same bytes.
    let encoding = Encoding { compression: Compression::ZIP16, ..Encoding::UNCOMPRESSED };
    let mut image = Image::from_encoded_channels((width, height), encoding, channels);
    image.attributes.chromaticities = Some(REC_709);
    let mut bytes = Cursor::new(Vec::new());
    image.write().to_buffered(&mut bytes).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}
