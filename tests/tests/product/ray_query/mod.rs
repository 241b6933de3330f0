//! The back end for ray hardware.
