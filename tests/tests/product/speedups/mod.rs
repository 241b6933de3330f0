//! What makes a picture sooner must not change it.
