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
    has_directional_lights: bool,
    #[bindings(skip)]
    tree_flags: [(&'static str, bool); 7],
    /// The most children that a node has.
    #[bindings(skip)]
    tree_width: u32,
    /// The greatest radiance in the tree, if that holds nothing but emitters and is dear to ask.
    #[bindings(skip)]
    dear_emitters_peak: Option<f32>,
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
            has_directional_lights: layout.index.directional_count > 0,
            tree_flags: [
                ("HAS_LOCAL_LIGHTS", has_points || has_emitters),
                ("HAS_POINT_LIGHTS", has_points),
                ("HAS_EMITTERS", has_emitters),
                ("HAS_VARYING_EMITTERS", layout.varies),
                ("HAS_SHADED_EMITTERS", layout.is_shaded),
                ("HAS_EMITTER_INSTANCES", !layout.instances.is_empty()),
                ("HAS_DEEP_LIGHT_TREE", layout.nodes.len() > 1),
            ],
            tree_width: layout.nodes.iter().map(children).max().unwrap_or(1) as u32,
            dear_emitters_peak: (!has_points && layout.nodes.len() > 1).then_some(layout.peak),
        })
    }

    /// Leaves dear emitters to BSDF sampling if none is brighter than `faint`.
    pub(super) fn define(&self, defines: &mut Defines, faint: f32) {
        let skips_tree = self.dear_emitters_peak.is_some_and(|peak| peak <= faint);
        defines.flag("HAS_DIRECTIONAL_LIGHTS", self.has_directional_lights);
        for (name, value) in self.tree_flags {
            defines.flag(name, value && !skips_tree);
        }
        defines.number("LIGHT_TREE_WIDTH", self.tree_width.next_power_of_two());
    }
}
