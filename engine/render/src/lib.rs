//! alhazen's headless path tracer.
