//! From a file's bytes to its JSON and its binary chunk.

use std::ops::Range;

use serde_json::Value;

use super::fault::{GltfFault, Result, ensure, malformed};
use super::schema::{Document, Version};

const GLB_HEADER_BYTES: usize = 12;
const CHUNK_HEADER_BYTES: usize = 8;

/// The document, and where in `bytes` a GLB file keeps its first buffer.
pub fn parse(bytes: &[u8]) -> Result<(Document, Option<Range<usize>>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    // As in a browser, a name in some legacy encoding does not spoil the file.
    let text = String::from_utf8_lossy(json);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
    ensure!(!text.trim().is_empty(), "the file is empty");
    ensure!(!text.contains('\0') || !is_utf16(json), "it is UTF-16 text; save it as UTF-8");
    ensure!(text.trim_start().starts_with('{'), "it is not glTF: neither a JSON object nor GLB");
    let document = serde_json::from_str(text).or_else(|_| parse_forgivingly(text))?;
    let Document { asset, .. } = &document;
    check_version(asset.as_ref())?;
    Ok((document, binary))
}

fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'{', 0, ..] | [0, b'{', ..])
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<Range<usize>>)> {
    let size = bytes.len();
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or(malformed("the GLB header is cut short"))?;
    if version != 2 {
        return Err(GltfFault::Version(format!("{version}.0")));
    }
    ensure!(length <= size, "the file is truncated: it has {size} of its {length} bytes");

    let (mut json, mut binary, mut at) = (None, None, GLB_HEADER_BYTES);
    while let Some(chunk_length) = word(at).filter(|_| at + CHUNK_HEADER_BYTES <= length) {
        let start = at + CHUNK_HEADER_BYTES;
        ensure!(
            chunk_length <= size - start,
            "the file is truncated: the chunk at byte {at} claims {chunk_length} bytes"
        );
        let data = start..start + chunk_length;
        match &bytes[at + 4..start] {
            b"JSON" if json.is_none() => json = Some(data.clone()),
            b"BIN\0" if binary.is_none() => binary = Some(data.clone()),
            _ => {}
        }
        at = data.end;
    }
    Ok((&bytes[json.ok_or(malformed("the GLB file has no JSON chunk"))?], binary))
}

/// The slower way through a JSON tree, for what the typed parser refuses: `3.0` for 3 (which the
/// specification allows), `null` for an absent property, a repeated key. It also locates errors.
fn parse_forgivingly(text: &str) -> Result<Document> {
    let mut tree: Value = serde_json::from_str(text)
        .map_err(|error| malformed(format!("the JSON is not valid: {error}")))?;
    if tree["meshes"].is_object() || tree["nodes"].is_object() || tree["buffers"].is_object() {
        // Only version 1 keeps its objects by name, and it need not state its version.
        if !tree["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
            return Err(GltfFault::Version("1.0".into()));
        }
    }
    normalize(&mut tree);
    serde_path_to_error::deserialize(tree).map_err(malformed)
}

/// The parser's own limit of 128 levels bounds this recursion.
fn normalize(value: &mut Value) {
    /// Up to here, f64 holds every integer.
    const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    match value {
        Value::Object(members) => {
            members.retain(|key, member| !member.is_null() && key != "extras");
            members.values_mut().for_each(normalize);
        }
        Value::Array(items) => items.iter_mut().for_each(normalize),
        _ => {
            if let Some(whole) = value.as_f64().filter(|x| x.fract() == 0.0 && x.abs() < EXACT) {
                *value = (whole as i64).into();
            }
        }
    }
}

/// A later 2.x is read unless its `minVersion` says that it cannot be.
fn check_version(asset: Option<&Version>) -> Result<()> {
    let asset = asset.ok_or(malformed("it is JSON but not glTF: it has no \"asset\" object"))?;
    if let Some(version) = &asset.version {
        let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
        if version.split('.').next() != Some("2") {
            return Err(GltfFault::Version(version));
        }
    }
    match asset.min_version.as_deref() {
        None | Some("2.0") => Ok(()),
        Some(later) => Err(GltfFault::Version(format!("{later} (by its minVersion)"))),
    }
}
