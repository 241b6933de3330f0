//! `EXT_meshopt_compression` and `KHR_meshopt_compression`, which adds a second version of the
//! attribute codec and the colour filter.

use bytemuck::{cast_slice, cast_slice_mut};

use super::fault::{Result, ensure, malformed};
use super::limits::Budget;
use super::schema::Meshopt;

/// At best, one control byte stands for four bytes of each of a block's 256 elements.
const MOST_BYTES_PER_BYTE: usize = 1024;

pub fn decompress(view: &Meshopt, packed: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let Meshopt { count, byte_stride: stride, .. } = *view;
    ensure!(
        count.saturating_mul(stride) <= packed.len() * MOST_BYTES_PER_BYTE,
        "{} bytes of meshopt data cannot hold {count} elements of {stride} bytes",
        packed.len()
    );
    budget.spend(count, stride)?;
    let damaged = |error| malformed(format!("its meshopt data is damaged ({error})"));
    // The library only asserts what these patterns check.
    let words = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => {
            decode_attributes(packed, count, stride).map_err(damaged)?
        }
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => {
            let indices = meshopt::decode_index_buffer(packed, count).map_err(damaged)?;
            return Ok(narrow(&indices, stride));
        }
        ("INDICES", 2 | 4) => {
            let indices = meshopt::decode_index_sequence(packed, count).map_err(damaged)?;
            return Ok(narrow(&indices, stride));
        }
        (mode, _) => {
            let layout = format!("{count} elements of {stride} bytes");
            return Err(malformed(format!("meshopt has no mode {mode:?} for {layout}")));
        }
    };
    unfilter(words, view.filter.as_deref().unwrap_or("NONE"), stride)
}

/// The library takes the stride from a type, so each stride needs its own instance of the call.
fn decode_attributes(packed: &[u8], count: usize, stride: usize) -> meshopt::Result<Vec<u32>> {
    #[derive(Clone)]
    #[repr(transparent)]
    struct Element<const WORDS: usize>([u32; WORDS]);
    impl<const WORDS: usize> Default for Element<WORDS> {
        fn default() -> Self {
            Self([0; WORDS])
        }
    }
    fn decode<const WORDS: usize>(packed: &[u8], count: usize) -> meshopt::Result<Vec<u32>> {
        let elements = meshopt::decode_vertex_buffer::<Element<WORDS>>(packed, count)?;
        Ok(elements.into_iter().map(|element| element.0).collect::<Vec<_>>().into_flattened())
    }
    macro_rules! decoders {
        ($($words:literal)+) => { [$(decode::<$words>),+] };
    }
    let by_words = decoders!(
        1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
        33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64
    );
    by_words[stride / 4 - 1](packed, count)
}

fn narrow(indices: &[u32], stride: usize) -> Vec<u8> {
    indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect()
}

fn unfilter(mut words: Vec<u32>, filter: &str, stride: usize) -> Result<Vec<u8>> {
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<i8>(cast_slice_mut(&mut words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<i16>(cast_slice_mut(&mut words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast_slice_mut(&mut words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast_slice_mut(&mut words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast_slice_mut(&mut words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast_slice_mut(&mut words)),
        _ => return Err(malformed(format!("meshopt has no filter {filter:?} for {stride} bytes"))),
    }
    Ok(cast_slice(&words).to_vec())
}
