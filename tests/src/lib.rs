//! Whole-product tests of alhazen.
