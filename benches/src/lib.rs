//! Benchmarks of alhazen.
