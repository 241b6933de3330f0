//! alhazen's GLSL, its compiler and its reflection.
