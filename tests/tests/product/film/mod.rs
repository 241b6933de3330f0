//! What the film keeps: long sums, regions, adaptive samples, passes and product shots.
