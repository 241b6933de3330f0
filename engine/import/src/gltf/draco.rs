//! `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder};

use super::accessor::{Accessor, normalize, valid};
use super::asset::Asset;
use super::fault::{Result, ensure, find, malformed};
use super::{limits, schema};

/// About what the decoder holds for each face or point while it works.
const BYTES_PER_ELEMENT: u64 = 64;

/// A decompressed primitive. Its own counts hold, since exporters leave stale ones in the accessors.
pub struct DracoMesh<'a> {
    mesh: draco_core::Mesh,
    json: &'a schema::Draco,
}

impl<'a> DracoMesh<'a> {
    pub fn decode(asset: &Asset, json: &'a schema::Draco) -> Result<Self> {
        let bytes = asset.view(json.buffer_view)?;
        let elements = (asset.budget.limit() / BYTES_PER_ELEMENT).min(limits::ELEMENTS / 3);
        let limits = DecodeLimits::default()
            .with_max_points(elements)
            .with_max_faces(elements)
            .with_max_decoded_bytes(asset.budget.limit());
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
            .map_err(|error| malformed(format!("its Draco data is damaged: {error}")))?;
        asset.budget.spend(mesh.num_faces(), size_of::<[u32; 3]>())?;
        Ok(Self { mesh, json })
    }

    /// The corners of the triangles, unless this is a point cloud.
    pub fn corners(&self) -> Option<Vec<u32>> {
        let corners = self.mesh.faces().as_flattened();
        (!corners.is_empty()).then(|| corners.iter().map(|point| point.0).collect())
    }

    /// An attribute that is in the stream, scaled as its glTF `accessor` says.
    pub fn attribute(
        &self,
        asset: &Asset,
        name: &str,
        accessor: usize,
    ) -> Result<Option<Accessor<'a>>> {
        let Some(&id) = self.json.attributes.get(name) else { return Ok(None) };
        let attribute = (self.mesh.attribute_by_unique_id(id))
            .ok_or_else(|| malformed(format!("the Draco data has no attribute {id}")))?;
        let (count, width) = (self.mesh.num_points(), usize::from(attribute.num_components()));
        ensure!((1..=4).contains(&width), "Draco attribute {id} has {width} components");
        asset.budget.spend(count * width, size_of::<f32>())?;
        let mut numbers = attribute.read_f32s(count, width);

        let json = find("accessor", &asset.json.accessors, accessor)?;
        let is_integer = !matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        if is_integer && (json.normalized || name.starts_with("COLOR_")) {
            let component = valid(json.component_type, "componentType")?.0;
            numbers.iter_mut().for_each(|number| *number = normalize(*number, component));
        }
        Ok(Some(Accessor::of_floats(&numbers, width)))
    }
}
