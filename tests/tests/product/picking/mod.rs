//! What the window finds under the pointer.
