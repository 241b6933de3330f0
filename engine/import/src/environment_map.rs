//! Reads equirectangular environment maps.

use std::error::Error;
use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use alhazen_scene::EnvironmentMap;
use exr::prelude::{ReadChannels, ReadLayers};
use glam::Vec3;
use image::{ImageDecoder, ImageFormat};

/// 32768 by 16384, which takes 6 GiB.
const MAX_TEXELS: u64 = 1 << 29;

type Cause = Box<dyn Error + Send + Sync>;

/// An environment map that cannot be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the environment map {}: {cause}", file.display())]
pub struct EnvironmentError {
    file: PathBuf,
    cause: Cause,
}

/// Reads a Radiance HDR or OpenEXR image, whatever its extension.
pub fn load_environment_map(file: &Path) -> Result<EnvironmentMap, EnvironmentError> {
    let map = read(file).map_err(|cause| EnvironmentError { file: file.into(), cause })?;
    if map.width.abs_diff(2 * map.height) > map.width / 8 + 1 {
        tracing::warn!(
            "{} is {}x{}, and is stretched: an equirectangular map is twice as wide as it is high",
            file.display(),
            map.width,
            map.height
        );
    }
    Ok(map)
}

fn read(file: &Path) -> Result<EnvironmentMap, Cause> {
    if !fs::metadata(file)?.is_file() {
        return Err("it is not a regular file".into());
    }
    let bytes = fs::read(file)?;
    match image::guess_format(&bytes) {
        Ok(ImageFormat::OpenExr) => decode_exr(&bytes),
        _ if bytes.starts_with(b"#?") => decode_hdr(&bytes),
        _ => Err("it is neither a Radiance .hdr nor an OpenEXR image; convert it to one".into()),
    }
}

fn check_size(width: u64, height: u64) -> Result<(), Cause> {
    match width.saturating_mul(height) {
        1..=MAX_TEXELS => Ok(()),
        _ => Err(format!("it is {width}x{height}, but must have 1 to {MAX_TEXELS} texels").into()),
    }
}

fn decode_hdr(bytes: &[u8]) -> Result<EnvironmentMap, Cause> {
    // Not strict, because many writers sign their files "#?RGBE".
    let decoder = image::codecs::hdr::HdrDecoder::new_nonstrict(bytes)?;
    let (width, height) = decoder.dimensions();
    check_size(width.into(), height.into())?;
    let mut texels = bytemuck::zeroed_vec::<Vec3>(width as usize * height as usize);
    let decoded = decoder.read_image(bytemuck::cast_slice_mut(&mut texels));
    decoded.map_err(|cause| format!("it is damaged or cut short ({cause})"))?;
    Ok(EnvironmentMap { width, height, texels: texels.into() })
}

fn decode_exr(bytes: &[u8]) -> Result<EnvironmentMap, Cause> {
    for header in exr::meta::MetaData::read_from_buffered(bytes, false)?.headers {
        check_size(header.layer_size.width() as u64, header.layer_size.height() as u64)?;
    }
    let image = exr::prelude::read()
        .no_deep_data()
        .largest_resolution_level()
        .rgb_channels(
            |size, _| (size.width(), bytemuck::zeroed_vec::<Vec3>(size.area())),
            |(width, texels), at, rgb: (f32, f32, f32)| {
                texels[at.y() * *width + at.x()] = rgb.into();
            },
        )
        .first_valid_layer()
        .all_attributes()
        .from_buffered(Cursor::new(bytes))?;
    let size = image.layer_data.size;
    let (_, texels) = image.layer_data.channel_data.pixels;
    Ok(EnvironmentMap { width: size.0 as u32, height: size.1 as u32, texels: texels.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hdr_keeps_its_values_and_its_top_row_first() {
        let mut file = b"#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n".to_vec();
        file.extend([128, 64, 0, 131, 0, 0, 128, 128]);
        let map = decode_hdr(&file).unwrap();
        assert_eq!(*map.texels, [Vec3::new(4.0, 2.0, 0.0), Vec3::new(0.0, 0.0, 0.5)]);
        assert!(decode_hdr(&file[..file.len() - 1]).is_err());
    }

    #[test]
    fn a_huge_header_is_refused_before_memory_is_taken() {
        let file = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 90000 +X 90000\n";
        assert!(decode_hdr(file).unwrap_err().to_string().contains("90000x90000"));
    }
}
