//! Benchmarks of a device.
