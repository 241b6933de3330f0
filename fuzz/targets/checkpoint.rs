//! A checkpoint is refused or read, also where the damage comes with a checksum that fits.

#![no_main]

use alhazen::Checkpoint;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Checkpoint::parse(bytes).ok();
    let body = &bytes[..bytes.len().saturating_sub(blake3::OUT_LEN)];
    Checkpoint::parse(&[body, blake3::hash(body).as_bytes()].concat()).ok();
});
