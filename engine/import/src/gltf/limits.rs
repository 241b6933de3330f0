//! How much a file may ask for. Each limit is checked before the memory is allocated.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::fault::{GltfFault, Result};

pub const FILE_BYTES: u64 = 1 << 35;
/// In one accessor. It leaves room for a u32 index after vertices have been split or multiplied.
pub const ELEMENTS: u64 = 1 << 29;
/// In an accessor without a buffer view, beyond one for each byte that was read.
pub const ELEMENTS_WITHOUT_DATA: u64 = 1 << 24;
pub const INSTANCES: u64 = 1 << 26;
/// In all images together: 32 GiB once decoded.
pub const TEXELS: u64 = 1 << 33;
pub const UV_SETS: usize = 8;

const FREE_BYTES: u64 = 1 << 30;
const BYTES_PER_BYTE_READ: u64 = 512;

pub fn check(what: &'static str, value: u64, limit: u64) -> Result<()> {
    if value > limit { Err(GltfFault::OverLimit { what, value, limit }) } else { Ok(()) }
}

/// Keeps memory in proportion to the input. Counts that are each in range can still multiply, as
/// when a million primitives name one large accessor.
#[derive(Default)]
pub struct Budget {
    read: AtomicU64,
    spent: AtomicU64,
}

impl Budget {
    pub fn note_read(&self, bytes: usize) {
        self.read.fetch_add(bytes as u64, Relaxed);
    }

    pub fn bytes_read(&self) -> u64 {
        self.read.load(Relaxed)
    }

    pub fn limit(&self) -> u64 {
        FREE_BYTES + BYTES_PER_BYTE_READ * self.bytes_read()
    }

    /// Accounts for `count` things of `size` bytes that are about to be allocated.
    pub fn spend(&self, count: usize, size: usize) -> Result<()> {
        const WHAT: &str = "bytes of decoded data, for files of this size,";
        let bytes = (count as u64).saturating_mul(size as u64);
        check(WHAT, bytes, self.limit())?;
        check(WHAT, self.spent.fetch_add(bytes, Relaxed) + bytes, self.limit())
    }
}
