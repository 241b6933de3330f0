//! The bytes of a checkpoint. Numbers are little-endian.
//!
//! | Bytes | |
//! | --- | --- |
//! | 16 | [`MAGIC`] |
//! | 4 | The version |
//! | 8, and as many as they say | The [`Header`], as JSON |
//! | 4 for each row | Its samples |
//! | 4 for each channel of each pixel | Each layer's sums, as floats |
//! | 32 | The BLAKE3 hash of all before |

use std::io::{self, Write};

use alhazen_render::{Layer, Negative};
use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::{CheckpointFault, State};

const MAGIC: &[u8; 16] = b"alhazen resume\n\0";
pub(super) const VERSION: u32 = 1;
const _: () = assert!(cfg!(target_endian = "little"), "sums are stored as they lie in memory");

#[derive(Deserialize, Serialize)]
struct Header {
    state: State,
    size: UVec2,
    layers: Vec<String>,
}

pub(super) fn write(writer: &mut impl Write, state: State, negative: &Negative) -> io::Result<()> {
    let layers = negative.layers().map(|(layer, _)| layer.name().into()).collect();
    let header = serde_json::to_vec(&Header { state, size: negative.size(), layers })?;
    let (version, length) = (VERSION.to_le_bytes(), (header.len() as u64).to_le_bytes());
    let start = [&MAGIC[..], &version, &length, &header, cast_slice(negative.row_samples())];
    let mut hasher = blake3::Hasher::new();
    for part in start.into_iter().chain(negative.layers().map(|(_, sums)| cast_slice(sums))) {
        hasher.update(part);
        writer.write_all(part)?;
    }
    writer.write_all(hasher.finalize().as_bytes())
}

pub(super) fn read(bytes: &[u8]) -> Result<(State, Negative), CheckpointFault> {
    if !bytes.starts_with(MAGIC) {
        let is_cut = MAGIC.starts_with(bytes);
        return Err(if is_cut { cut_short() } else { CheckpointFault::NotACheckpoint });
    }
    let (hashed, hash) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>().ok_or_else(cut_short)?;
    let mut rest = hashed.get(MAGIC.len()..).ok_or_else(cut_short)?;
    match take::<u32>(&mut rest, 1)?[0] {
        VERSION => {}
        other => return Err(CheckpointFault::Version(other)),
    }
    if blake3::hash(hashed) != *hash {
        return Err(damaged("it is cut short or corrupt, as its checksum shows"));
    }

    let length = take::<u64>(&mut rest, 1)?[0];
    let Header { state, size, layers } =
        serde_json::from_slice(&take::<u8>(&mut rest, length)?).map_err(damaged)?;
    let row_samples = take(&mut rest, size.y.into())?;
    let pixels = size.as_u64vec2().element_product();
    let read_layer = |name: &String| {
        let layer = Layer::named(name).ok_or_else(|| damaged(format!("{name:?} is no layer")))?;
        Ok((layer, take(&mut rest, pixels.saturating_mul(layer.channels() as u64))?))
    };
    let layers = layers.iter().map(read_layer).collect::<Result<_, CheckpointFault>>()?;
    if !rest.is_empty() {
        return Err(damaged("it goes on after its last layer"));
    }
    Ok((state, Negative::from_parts(size, row_samples, layers).map_err(damaged)?))
}

/// Allocates no more than is there, whatever `count` claims.
fn take<T: Pod>(rest: &mut &[u8], count: u64) -> Result<Vec<T>, CheckpointFault> {
    let length = usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(size_of::<T>());
    rest.split_off(..length).map(pod_collect_to_vec).ok_or_else(cut_short)
}

fn cut_short() -> CheckpointFault {
    damaged("it is cut short")
}

fn damaged(cause: impl ToString) -> CheckpointFault {
    CheckpointFault::Damaged(cause.to_string())
}
