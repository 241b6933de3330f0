//! Adds up the shards of a picture, and finishes it as one machine would have.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use alhazen_gpu::Device;
use alhazen_render::{Motion, Negative, Renderer};
use alhazen_scene::{Exposure, Settings};

use super::file::{ShardFile, damaged, refuse};
use super::{Finishing, ShardFault};
use crate::darkroom::exposure::Exposer;
use crate::darkroom::{Darkroom, Subject};
use crate::unfinished::recipe::Source;
use crate::{Denoiser, Error, ImageFormat};

/// A message names so many missing shards.
const MOST_NAMED: usize = 50;

/// All shards of one picture, each once and in order.
pub struct Shards(Vec<ShardFile>);

/// A picture that has been added up from its [`Shards`].
pub struct Merged {
    negative: Negative,
    settings: Settings,
    exposer: Exposer,
    is_studio_raised: bool,
    id_names: Vec<(String, String)>,
    imagers: Option<Renderer>,
    darkroom: Darkroom,
}

impl Shards {
    /// Reads the headers of one render's shards, and sorts them into its pictures: one, or the
    /// frames of a sequence. It refuses a doubled or foreign shard, and names missing ones.
    pub fn open(files: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let shards: Vec<_> =
            files.iter().map(|it| ShardFile::open(it)).collect::<Result<_, _>>()?;
        shards.iter().try_for_each(|shard| check_kinship(&shards[0], shard))?;
        let mut pictures = BTreeMap::<Option<u32>, BTreeMap<u32, ShardFile>>::new();
        for shard in shards {
            match pictures.entry(shard.header.source.frame).or_default().entry(shard.share.index())
            {
                Entry::Vacant(place) => _ = place.insert(shard),
                Entry::Occupied(first) => {
                    let first = first.get().path.display().to_string();
                    let fault = ShardFault::Doubled { shard: shard.share, first };
                    return Err(refuse(&shard.path, fault));
                }
            }
        }
        pictures.into_iter().map(|(frame, shards)| Self::complete(frame, shards)).collect()
    }

    fn complete(frame: Option<u32>, shards: BTreeMap<u32, ShardFile>) -> Result<Self, Error> {
        let count = shards.values().next().map_or(0, |shard| shard.share.count());
        let missing = (0..count).filter(|index| !shards.contains_key(index));
        let mut named: Vec<_> =
            missing.take(MOST_NAMED).map(|it| format!("{it}/{count}")).collect();
        match count as usize - shards.len() - named.len() {
            0 if named.is_empty() => return Ok(Self(shards.into_values().collect())),
            0 => {}
            more => named.push(format!("and {more} more")),
        }
        let picture = frame.map_or("the picture".into(), |frame| format!("frame {frame}"));
        Err(Error::MissingShards { picture, shards: named.join(", ") })
    }

    /// The name of the scene.
    pub fn name(&self) -> &str {
        &self.finishing().name
    }

    /// The picture's number in its sequence.
    pub fn frame(&self) -> Option<u32> {
        self.0[0].header.source.frame
    }

    /// Adds them up. Of `flags`, `denoise`, `tonemap` and `exposure` replace the render's own.
    pub fn merge(&self, device: &Device, flags: &Settings) -> Result<Merged, Error> {
        let (first, finishing) = (&self.0[0], self.finishing());
        let Settings { denoise, tonemap, exposure, .. } = *flags;
        let changes = Settings { denoise, tonemap, exposure, ..Settings::default() };
        let settings = changes.or(finishing.settings.clone());
        settings.check()?;
        let is_studio_raised = first.header.source.fill > 0;
        let exposer = match (finishing.fixed_look, exposure) {
            (_, Some(_)) if is_studio_raised => {
                return Err(Error::OnlyForDisplay("another exposure"));
            }
            (_, Some(Exposure::Auto)) if self.frame().is_some() => {
                return Err(Error::MeteredFrames);
            }
            (Some(stops), None) => Exposer::Fixed(stops.look(&settings)),
            _ => Exposer::of(&settings, finishing.lights),
        };

        let mut negative = first.sums()?;
        for shard in &self.0[1..] {
            negative.add(&shard.sums()?).map_err(|cause| refuse(&shard.path, damaged(cause)))?;
        }
        let world = finishing.imagers.world().map_err(|fault| refuse(&first.path, fault))?;
        let mut imagers = world.map(|it| Renderer::new(device, it, Motion::Still)).transpose()?;
        imagers.as_mut().map(Renderer::sync).transpose()?;
        let (id_names, darkroom) = (finishing.id_names.clone(), Darkroom::new(device)?);
        Ok(Merged { negative, settings, exposer, is_studio_raised, id_names, imagers, darkroom })
    }

    fn finishing(&self) -> &Finishing {
        &self.0[0].header.finishing
    }
}

/// Shards of one render differ only in their frame and their index.
fn check_kinship(first: &ShardFile, other: &ShardFile) -> Result<(), Error> {
    let (own, theirs) = (&first.header.source, &other.header.source);
    let is_same_split = first.share.count() == other.share.count();
    let shard = if is_same_split { theirs.shard } else { own.shard };
    let expected = Source { frame: theirs.frame, shard, ..own.clone() };
    expected.check(theirs).map_err(|mismatch| {
        let first = first.path.display().to_string();
        refuse(&other.path, ShardFault::Foreign { first, mismatch })
    })
}

impl Merged {
    /// In every pixel.
    pub fn samples(&self) -> u32 {
        self.negative.row_samples()[0]
    }

    /// The denoiser that has run on this picture, if any has.
    pub fn denoiser(&self) -> Option<Denoiser> {
        self.darkroom.denoised_by
    }

    /// Writes a `.png`, `.jpg` or `.exr`, whole or not at all.
    pub fn save(&mut self, file: impl AsRef<Path>) -> Result<(), Error> {
        let notes = match ImageFormat::of(file.as_ref())? {
            ImageFormat::Exr if self.is_studio_raised => {
                return Err(Error::OnlyForDisplay("an EXR"));
            }
            ImageFormat::Exr => self.id_names.clone(),
            ImageFormat::Png | ImageFormat::Jpeg => Vec::new(),
        };
        let Self { negative, settings, exposer, imagers, darkroom, .. } = self;
        let subject = Subject { negative, settings, exposer: *exposer, imagers: imagers.as_ref() };
        darkroom.save(&subject, file.as_ref(), notes)
    }
}
