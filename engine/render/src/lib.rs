//! alhazen's headless path tracer.

pub mod materials;
