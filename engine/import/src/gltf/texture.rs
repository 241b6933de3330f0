//! Decodes the images that materials use, in parallel and each once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use alhazen_scene::{Image, Sampler, Wrap};
use gltf::json;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use rayon::prelude::*;

use super::asset::Asset;
use super::fault::{GltfFault, Result, Within, find, label, malformed};
use super::fields::as_index;
use super::files::is_data;
use super::limits;
use super::material::MaterialSource;
use crate::{ImageError, decode_image};

/// Extensions that name a texture's image, preferred to its `source` in this order.
const SOURCES: [&str; 2] = ["/EXT_texture_webp/source", "/KHR_texture_basisu/source"];

/// What could be decoded.
pub struct Textures {
    /// By the index of a glTF image.
    pub images: BTreeMap<usize, Image>,
    /// By the index of a glTF texture: its key in `images`, and its sampler.
    pub textures: BTreeMap<usize, (usize, Sampler)>,
}

struct Decoder<'a> {
    asset: &'a Asset,
    /// For each image, the first that has the same bytes.
    original: Vec<usize>,
    images: Vec<OnceLock<Result<Option<Image>>>>,
    texels: AtomicU64,
}

pub fn decode_used(asset: &Asset, materials: &[MaterialSource]) -> Result<Textures> {
    let mut first_with_bytes = HashMap::new();
    let original = asset.json.images.iter().enumerate().map(|(index, image)| {
        let bytes = (image.uri.as_deref(), image.buffer_view.map(|view| view.value()));
        *first_with_bytes.entry(bytes).or_insert(index)
    });
    let images = asset.json.images.iter().map(|_| OnceLock::new()).collect();
    let decoder = Decoder { asset, original: original.collect(), images, texels: 0.into() };

    let used: BTreeSet<usize> =
        materials.iter().flat_map(|m| &m.textures).map(|used| used.1).collect();
    let read = |&index: &usize| {
        let texture = decoder.texture(index).within(|| label("texture", index, None));
        texture.map(|texture| Some((index, texture?))).transpose()
    };
    let textures: Vec<_> =
        Vec::from_iter(used).par_iter().with_max_len(1).filter_map(read).collect();
    let textures = textures.into_iter().collect::<Result<_>>()?;
    let images = decoder.images.into_iter().enumerate();
    let images = images.filter_map(|(index, image)| Some((index, image.into_inner()?.ok()??)));
    Ok(Textures { images: images.collect(), textures })
}

impl Decoder<'_> {
    /// The first of the texture's images that can be decoded, with its sampler.
    fn texture(&self, index: usize) -> Result<Option<(usize, Sampler)>> {
        let json = &self.asset.json;
        let texture = &json.textures[index];
        let sampler = texture.sampler.map(|sampler| find("sampler", &json.samplers, sampler));
        let sampler = sampler.transpose()?.map_or_else(Sampler::default, read_sampler);
        let preferred = SOURCES.iter().filter_map(|at| as_index(texture.extensions.pointer(at)?));
        let sources: Vec<usize> = preferred.chain(texture.source).collect();
        if sources.is_empty() {
            self.asset.warn(format!("texture {index} has no image that we read, and is left out"));
        }
        for source in sources {
            let image = *find("image", &self.original, source)?;
            let decoded = self.images[image].get_or_init(|| self.image(image));
            if decoded.as_ref().map_err(Clone::clone)?.is_some() {
                return Ok(Some((image, sampler)));
            }
        }
        Ok(None)
    }

    /// As in other viewers, a model is shown without an image that is missing or damaged. A file
    /// that reaches where it may not, or asks for too much, is refused.
    fn image(&self, index: usize) -> Result<Option<Image>> {
        let json = &self.asset.json.images[index];
        let name = json.uri.as_deref().filter(|uri| !is_data(uri)).or(json.name.as_deref());
        let label = label("image", index, name);
        let decoded = match (&json.uri, json.buffer_view) {
            (_, Some(view)) => {
                let bytes = self.asset.view(view.value()).within(|| label.clone())?;
                decode_image(bytes).map_err(GltfFault::from)
            }
            (Some(uri), None) => self.read(uri, &label).and_then(|bytes| Ok(decode_image(&bytes)?)),
            (None, None) => Err(malformed("it has neither a URI nor a buffer view")),
        };
        match decoded {
            Ok(image) => {
                let texels = image.texels.len() as u64;
                let total = self.texels.fetch_add(texels, Ordering::Relaxed) + texels;
                limits::check("texels in all images", total, limits::TEXELS).map(|()| Some(image))
            }
            Err(
                refusal @ (GltfFault::Url(_)
                | GltfFault::OutsideRoot { .. }
                | GltfFault::NotRegular(_)
                | GltfFault::OverLimit { .. }
                | GltfFault::Image(ImageError::TooLarge { .. })),
            ) => Err(refusal).within(|| label),
            Err(fault) => {
                self.asset.warn(format!("{label} is left out: {fault}"));
                Ok(None)
            }
        }
    }

    fn read(&self, uri: &str, label: &str) -> Result<Vec<u8>> {
        match self.asset.files.read_uri(uri) {
            Err(GltfFault::WrongCase { found, .. }) => {
                self.asset.warn(format!("{label}: upper and lower case differ; {found:?} is used"));
                self.asset.files.read_uri(&found)
            }
            other => other,
        }
    }
}

fn read_sampler(json: &json::texture::Sampler) -> Sampler {
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let nearest = matches!(json.mag_filter, Some(Checked::Valid(MagFilter::Nearest)));
    Sampler { wrap_u: wrap(json.wrap_s), wrap_v: wrap(json.wrap_t), nearest }
}
