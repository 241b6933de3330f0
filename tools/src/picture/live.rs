//! What the window asks of a picture.
