//! Shows pictures and panels in a window.
