//! The driver's acceleration structures, which kernels trace with ray queries.

mod bottom_level;
mod structure;
mod support;
mod top_level;

pub use bottom_level::{BottomLevel, Triangle, Vertices};
pub(crate) use structure::Structure;
pub use support::RayQueries;
pub(crate) use support::{Builder, EXTENSIONS};
pub use top_level::{Placement, TopLevel};
