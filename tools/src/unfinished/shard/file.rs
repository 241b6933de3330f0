//! A shard is an EXR: its own share of the picture to look at, its sums as `sums.LAYER.CHANNEL`,
//! and a header in JSON.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use alhazen_render::{Layer, Look, Negative, Print};
use exr::meta::MetaData;
use exr::prelude::{AttributeValue, FlatSamples, Text, read_first_flat_layer_from_file};
use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::{Finishing, ShardFault};
use crate::darkroom::settings_notes;
use crate::output::image_file;
use crate::output::passes::{self, Channel};
use crate::unfinished::recipe::Source;
use crate::{Error, Share, Stamp, staging, write_atomically};

const ATTRIBUTE: &str = "alhazen/shard";
pub(super) const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub(super) struct Header {
    version: u32,
    pub source: Source,
    pub finishing: Finishing,
    /// In every pixel.
    samples: u32,
    layers: Vec<String>,
    /// Of the sums.
    blake3: String,
}

/// A finished shard, whose sums have not been read yet.
pub(super) struct ShardFile {
    pub path: PathBuf,
    pub share: Share,
    pub header: Header,
}

pub(crate) fn save(
    file: &Path,
    source: Source,
    finishing: Finishing,
    negative: &Negative,
    stamp: Option<&Stamp>,
) -> Result<(), Error> {
    let backdrop = staging::render_settings(&finishing.settings, negative.size()).backdrop;
    let print = Print::new(negative, &Look::default(), backdrop);
    let mut channels = passes::channels(&print, negative, &[])?;
    for (layer, sums) in negative.layers() {
        channels.extend((0..layer.channels()).map(|index| {
            let sum = move |pixel: usize| sums[pixel * layer.channels() + index];
            Channel::new(channel_name(layer, index), sum)
        }));
    }
    let header = Header {
        version: VERSION,
        source,
        finishing,
        samples: negative.row_samples().iter().copied().min().unwrap_or(0),
        layers: negative.layers().map(|(layer, _)| layer.name().into()).collect(),
        blake3: hash(negative),
    };
    let encode = || {
        let mut notes = Vec::from_iter(stamp.map(Stamp::note));
        notes.extend(settings_notes(&header.finishing.settings));
        notes.push((ATTRIBUTE.into(), serde_json::to_string(&header)?));
        image_file::exr(negative.size(), channels, &notes)
    };
    write_atomically(file, &encode().map_err(|cause| Error::Write { file: file.into(), cause })?)
}

impl ShardFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = File::open(path).map_err(|cause| Error::Read { file: path.into(), cause })?;
        let (share, header) = read_header(file).map_err(|fault| refuse(path, fault))?;
        Ok(Self { path: path.into(), share, header })
    }

    pub fn sums(&self) -> Result<Negative, Error> {
        self.read_sums().map_err(|fault| refuse(&self.path, fault))
    }

    fn read_sums(&self) -> Result<Negative, ShardFault> {
        let image = read_first_flat_layer_from_file(&self.path).map_err(damaged)?.layer_data;
        let channel = |name: String| {
            let found = image.channel_data.list.iter().find(|channel| channel.name == *name);
            match found.map(|channel| &channel.sample_data) {
                Some(FlatSamples::F32(sums)) if sums.len() == image.size.area() => Ok(sums),
                _ => Err(damaged(format!("it lacks the channel {name}"))),
            }
        };
        let read_layer = |name: &String| {
            let layer =
                Layer::named(name).ok_or_else(|| damaged(format!("{name:?} is no layer")))?;
            let planes = (0..layer.channels()).map(|index| channel(channel_name(layer, index)));
            let planes: Vec<_> = planes.collect::<Result<_, _>>()?;
            let pixel = |pixel: usize| planes.iter().map(move |plane| plane[pixel]);
            Ok((layer, (0..image.size.area()).flat_map(pixel).collect()))
        };
        let layers =
            self.header.layers.iter().map(read_layer).collect::<Result<_, ShardFault>>()?;
        let size = UVec2::new(image.size.0 as u32, image.size.1 as u32);
        let row_samples = vec![self.header.samples; image.size.1];
        let negative = Negative::from_parts(size, row_samples, layers).map_err(damaged)?;
        if hash(&negative) != self.header.blake3 {
            return Err(damaged("its sums do not match their checksum"));
        }
        Ok(negative)
    }
}

fn read_header(file: File) -> Result<(Share, Header), ShardFault> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let exr = MetaData::read_from_buffered(BufReader::new(file), false)
        .map_err(|cause| damaged(format!("it cannot be read as an EXR ({cause})")))?;
    let attributes = &exr.headers.first().ok_or(ShardFault::NotAShard)?.own_attributes.other;
    let Some(AttributeValue::Text(json)) = attributes.get(&Text::from(ATTRIBUTE)) else {
        return Err(ShardFault::NotAShard);
    };
    match serde_json::from_slice(json.as_slice()).map_err(damaged)? {
        Versioned { version: VERSION } => {}
        Versioned { version } => return Err(ShardFault::Version(version)),
    }
    let header: Header = serde_json::from_slice(json.as_slice()).map_err(damaged)?;
    header.finishing.settings.check().map_err(damaged)?;
    let share = header.source.shard.ok_or(ShardFault::NotAShard)?;
    match header.source.shared_spp.map(|spp| share.of(spp).len() as u32) {
        Some(wanted) if wanted != header.samples => {
            Err(ShardFault::Unfinished { held: header.samples, wanted })
        }
        _ => Ok((share, header)),
    }
}

fn channel_name(layer: Layer, index: usize) -> String {
    format!("sums.{}.{index}", layer.name())
}

fn hash(negative: &Negative) -> String {
    let mut hasher = blake3::Hasher::new();
    for (_, sums) in negative.layers() {
        hasher.update(bytemuck::cast_slice(sums));
    }
    hasher.finalize().to_string()
}

pub(super) fn refuse(file: &Path, fault: ShardFault) -> Error {
    Error::Shard { file: file.into(), fault }
}

pub(super) fn damaged(cause: impl ToString) -> ShardFault {
    ShardFault::Damaged(cause.to_string())
}
