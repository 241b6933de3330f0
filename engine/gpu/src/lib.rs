//! Vulkan compute behind safe, owning types.
