//! A programmable path tracer for glTF that runs on any Vulkan device.
