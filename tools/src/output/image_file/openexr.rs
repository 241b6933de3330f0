//! Writes one part of scan lines in 32-bit floats, which every reader of OpenEXR takes.

use std::io::{self, Cursor};

use exr::block::UncompressedBlock;
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::attribute::{AttributeValue, ChannelDescription, Chromaticities, SampleType, Text};
use exr::meta::header::Header;
use exr::prelude::{Compression, LayerAttributes, LineOrder, Vec2};
use glam::UVec2;

use super::Note;
use crate::output::passes::Channel;

const REC_709: Chromaticities = Chromaticities {
    red: Vec2(0.64, 0.33),
    green: Vec2(0.3, 0.6),
    blue: Vec2(0.15, 0.06),
    white: Vec2(0.3127, 0.329),
};
/// The magic number and the version come before the attributes.
const FIRST_ATTRIBUTE: usize = 8;

/// The same channels and notes give the same bytes.
pub(crate) fn exr(size: UVec2, mut channels: Vec<Channel>, notes: &[Note]) -> io::Result<Vec<u8>> {
    channels.sort_by(|a, b| a.name.cmp(&b.name));
    let header = header(size, &channels, notes);
    let mut bytes = Cursor::new(Vec::new());
    let headers = [header].into_iter().collect();
    exr::block::write(&mut bytes, headers, true, |meta, writer| {
        let blocks = meta.collect_ordered_blocks(|index| {
            UncompressedBlock::from_lines(&meta.headers[0].channels, index, |line| {
                let channel = &channels[line.location.channel];
                let first = line.location.position.y() * size.x as usize;
                line.write_samples(|x| channel.at(first + x)).expect("a line holds its floats");
            })
        });
        // Compressing takes a writer by value, and this is the way to make one.
        writer.on_progress(|_| {}).compress_all_blocks_parallel(&meta, blocks)
    })
    .map_err(io::Error::other)?;
    let mut bytes = bytes.into_inner();
    sort_attributes(&mut bytes[FIRST_ATTRIBUTE..]);
    Ok(bytes)
}

fn header(size: UVec2, channels: &[Channel], notes: &[Note]) -> Header {
    let text = |text: &str| Text::from_slice_unchecked(text.as_bytes());
    let describe =
        |channel: &Channel| ChannelDescription::named(text(&channel.name), SampleType::F32);
    let other = notes.iter().map(|(name, value)| (text(name), AttributeValue::Text(text(value))));
    let size = (size.x as usize, size.y as usize);
    let mut header = Header::new(Text::default(), size, channels.iter().map(describe).collect())
        .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing)
        .with_attributes(LayerAttributes { other: other.collect(), ..LayerAttributes::default() });
    header.shared_attributes.chromaticities = Some(REC_709);
    header
}

/// The `exr` crate writes notes in the order of a hash map, which differs from run to run.
/// An attribute is its name and its type, each ending in a zero, and then its size and its value.
fn sort_attributes(header: &mut [u8]) {
    let (mut attributes, mut rest) = (Vec::new(), &*header);
    while rest[0] != 0 {
        let named: usize = rest.split_inclusive(|&byte| byte == 0).take(2).map(<[u8]>::len).sum();
        let size = u32::from_le_bytes([0, 1, 2, 3].map(|byte| rest[named + byte]));
        let (attribute, after) = rest.split_at(named + size_of::<u32>() + size as usize);
        attributes.push(attribute);
        rest = after;
    }
    attributes.sort_unstable();
    let sorted = attributes.concat();
    header[..sorted.len()].copy_from_slice(&sorted);
}

#[cfg(test)]
mod tests {
    use exr::prelude::{ReadChannels, ReadLayers};

    use super::*;

    #[test]
    fn channels_and_notes_come_back_and_bytes_repeat() {
        let notes: Vec<_> =
            (0..8).map(|nth| (format!("note/{nth}"), "é\0\"".repeat(nth))).collect();
        let write = || {
            let ramp = Channel::new("depth.Z", |pixel| pixel as f32);
            exr(UVec2::new(3, 40), vec![ramp, Channel::new("R", |_| 0.5)], &notes).unwrap()
        };
        assert!(write() == write());
        let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
        let reader = reader.first_valid_layer().all_attributes().pedantic();
        let layer = reader.from_buffered(Cursor::new(write())).unwrap().layer_data;
        let depth = &layer.channel_data.list[1].sample_data;
        assert!(depth.values_as_f32().eq((0..120).map(|pixel| pixel as f32)));
        let expected = AttributeValue::Text(Text::from_slice_unchecked(notes[2].1.as_bytes()));
        assert_eq!(layer.attributes.other[&Text::from("note/2")], expected);
    }
}
