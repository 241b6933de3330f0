//! The device's copy of a [`Layout`].

use alhazen_gpu::{Bindings, Buffer, Device, GpuError};
use alhazen_shaders::Defines;
use alhazen_shaders::shared::*;

use super::layout::Layout;

/// The tables of punctual lights and emitters.
#[derive(Bindings)]
pub(super) struct LightTables {
    light_index: Buffer<LightIndex>,
    light_nodes: Buffer<LightNode>,
    punctual_lights: Buffer<PunctualLight>,
    emissive_triangles: Buffer<EmissiveTriangle>,
    emitter_instances: Buffer<EmitterInstance>,
    emissive_parts: Buffer<EmissivePart>,
    emitter_trails: Buffer<u32>,
    #[bindings(skip)]
    flags: [(&'static str, bool); 8],
    /// The most children that a node has.
    #[bindings(skip)]
    tree_width: u32,
}

impl LightTables {
    pub(super) fn upload(device: &Device, layout: &Layout) -> Result<Self, GpuError> {
        let has_points = layout.punctual.len() > layout.index.directional_count as usize;
        let has_emitters = layout.has_emitters;
        let children =
            |node: &LightNode| node.children.iter().filter(|child| child.link != 0).count();
        Ok(Self {
            light_index: Buffer::from_slice(device, "light index", &[layout.index])?,
            light_nodes: Buffer::from_slice(device, "light nodes", &layout.nodes)?,
            punctual_lights: Buffer::from_slice(device, "punctual lights", &layout.punctual)?,
            emissive_triangles: Buffer::from_slice(
                device,
                "emissive triangles",
                &layout.triangles,
            )?,
            emitter_instances: Buffer::from_slice(device, "emitter instances", &layout.instances)?,
            emissive_parts: Buffer::from_slice(device, "emissive parts", &layout.parts)?,
            emitter_trails: Buffer::from_slice(device, "emitter trails", &layout.trails)?,
            flags: [
                ("HAS_DIRECTIONAL_LIGHTS", layout.index.directional_count > 0),
                ("HAS_LOCAL_LIGHTS", has_points || has_emitters),
                ("HAS_POINT_LIGHTS", has_points),
                ("HAS_EMITTERS", has_emitters),
                ("HAS_VARYING_EMITTERS", layout.varies),
                ("HAS_SHADED_EMITTERS", layout.is_shaded),
                ("HAS_EMITTER_INSTANCES", !layout.instances.is_empty()),
                ("HAS_DEEP_LIGHT_TREE", layout.nodes.len() > 1),
            ],
            tree_width: layout.nodes.iter().map(children).max().unwrap_or(1) as u32,
        })
    }

    pub(super) fn define(&self, defines: &mut Defines) {
        for (name, value) in self.flags {
            defines.flag(name, value);
        }
        defines.number("LIGHT_TREE_WIDTH", self.tree_width.next_power_of_two());
    }
}
