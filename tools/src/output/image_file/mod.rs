//! The image formats that pictures are written in.

mod openexr;

use std::io;
use std::path::Path;

use glam::UVec2;
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

pub(crate) use self::openexr::exr;
use crate::Error;

const JPEG_QUALITY: u8 = 95;
/// Starts a JPEG's comment, whose length has 16 bits and counts itself.
const JPEG_COMMENT: [u8; 2] = [0xff, 0xfe];
const LONGEST_JPEG_COMMENT: usize = u16::MAX as usize - 2;

/// A name and a text, which a file holds uncompressed ahead of its pixels.
pub(crate) type Note = (String, String);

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

/// `pixels` have straight alpha, which is kept if `has_alpha`.
pub(crate) fn png(
    size: UVec2,
    pixels: &[[u8; 4]],
    has_alpha: bool,
    notes: &[Note],
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x, size.y);
    encoder.set_color(if has_alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    for (name, text) in notes {
        encoder.add_itxt_chunk(name.clone(), text.clone())?;
    }
    let mut writer = encoder.write_header()?;
    if has_alpha {
        writer.write_image_data(pixels.as_flattened())?;
    } else {
        writer.write_image_data(&over_white(pixels))?;
    }
    writer.finish()?;
    Ok(bytes)
}

/// JPEG has no alpha, so `pixels` are laid over white. A note is a comment, `name: text`.
pub(crate) fn jpeg(size: UVec2, pixels: &[[u8; 4]], notes: &[Note]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
        .encode(&over_white(pixels), size.x, size.y, ExtendedColorType::Rgb8)
        .map_err(io::Error::other)?;
    let mut comments = Vec::new();
    for (name, text) in notes {
        for piece in format!("{name}: {text}").as_bytes().chunks(LONGEST_JPEG_COMMENT) {
            let length = (piece.len() as u16 + 2).to_be_bytes();
            comments.extend([&JPEG_COMMENT, &length, piece].concat());
        }
    }
    // The JFIF segment must stay first: two markers, and then its length.
    let after_jfif = 4 + usize::from(u16::from_be_bytes([bytes[4], bytes[5]]));
    bytes.splice(after_jfif..after_jfif, comments);
    Ok(bytes)
}

/// In sRGB's own values, as a browser shows the PNG on a white page.
fn over_white(pixels: &[[u8; 4]]) -> Vec<u8> {
    let blend = |level: u8, alpha: u8| {
        u8::MAX - ((u16::from(u8::MAX - level) * u16::from(alpha) + 127) / 255) as u8
    };
    pixels.iter().flat_map(|&[r, g, b, alpha]| [r, g, b].map(|level| blend(level, alpha))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alpha_is_kept_in_a_png_and_laid_over_white_in_a_jpeg() {
        let (size, pixels) = (UVec2::splat(8), [[200, 0, 0, 51]; 64]);
        let notes = [("long".into(), "é".repeat(40_000))];
        let first = |bytes: Vec<u8>| image::load_from_memory(&bytes).unwrap().to_rgba8()[(0, 0)].0;
        assert_eq!(first(png(size, &pixels, true, &notes).unwrap()), pixels[0]);
        let flat = first(jpeg(size, &pixels, &notes).unwrap());
        assert!(
            flat.into_iter().zip([244, 204, 204, 255]).all(|(a, b)| a.abs_diff(b) <= 2),
            "{flat:?}"
        );
    }
}
