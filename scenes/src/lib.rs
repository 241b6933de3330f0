//! alhazen's built-in scenes and environments.
