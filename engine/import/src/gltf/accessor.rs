//! The one reader of accessors: any component type, interleaved, sparse or without data.

use std::borrow::Cow;
use std::sync::Arc;

use glam::Vec4;
use gltf::json;
use gltf::json::accessor::ComponentType;
use gltf::json::accessor::sparse::Sparse;
use gltf::json::validation::{Checked, USize64};

use super::asset::Asset;
use super::fault::{Result, Within, ensure, find, label, malformed};
use super::limits;

/// Elements whose bytes are known to be all there.
pub struct Accessor<'a> {
    pub count: usize,
    /// The numbers in one element.
    pub width: usize,
    pub component: ComponentType,
    /// Whether integers stand for fractions of their largest value.
    pub normalized: bool,
    bytes: Cow<'a, [u8]>,
    stride: usize,
}

impl Asset {
    pub fn accessor(&self, index: usize) -> Result<Accessor<'_>> {
        let json = find("accessor", &self.json.accessors, index)?;
        Accessor::new(self, json).within(|| label("accessor", index, json.name.as_deref()))
    }

    /// All numbers of an accessor whose elements must be `width` wide.
    pub fn numbers(&self, index: usize, width: usize) -> Result<Arc<[f32]>> {
        let accessor = self.accessor(index)?;
        let found = accessor.width;
        ensure!(found == width, "accessor {index} has elements of {found} numbers, not {width}");
        self.budget.spend(accessor.count * width, size_of::<f32>())?;
        Ok((0..accessor.count * width).map(|i| accessor.number(i / width, i % width)).collect())
    }
}

impl<'a> Accessor<'a> {
    fn new(asset: &'a Asset, json: &json::Accessor) -> Result<Self> {
        limits::check("elements", json.count.0, limits::ELEMENTS)?;
        let component = valid(json.component_type, "componentType")?.0;
        let width = valid(json.type_, "type")?.multiplicity();
        let mut accessor = Self::zeros(json.count.0 as usize, width, component);
        accessor.normalized = json.normalized;
        if let Some(view) = json.buffer_view {
            let bytes = asset.view(view.value())?;
            let stride = asset.json.buffer_views[view.value()].byte_stride;
            accessor = accessor.over(bytes, json.byte_offset.unwrap_or_default(), stride)?;
        } else {
            let limit = limits::ELEMENTS_WITHOUT_DATA + asset.budget.bytes_read();
            limits::check("elements without data", json.count.0, limit)?;
        }
        match &json.sparse {
            Some(sparse) => accessor.patched(asset, sparse).within(|| "its sparse part".into()),
            None => Ok(accessor),
        }
    }

    fn zeros(count: usize, width: usize, component: ComponentType) -> Self {
        let bytes = vec![0; width * component.size()].into();
        Self { count, width, component, normalized: false, bytes, stride: 0 }
    }

    /// Numbers that a decompressor has produced.
    pub fn of_floats(numbers: &[f32], width: usize) -> Self {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        let layout = Self::zeros(numbers.len() / width, width, ComponentType::F32);
        Self { bytes, stride: layout.element_size(), ..layout }
    }

    fn element_size(&self) -> usize {
        self.width * self.component.size()
    }

    /// The same layout over the bytes of a view.
    fn over(self, view: &'a [u8], offset: USize64, stride: Option<usize>) -> Result<Self> {
        let (count, size) = (self.count, self.element_size());
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        ensure!(stride >= size, "its elements of {size} bytes overlap at a stride of {stride}");
        let start = usize::try_from(offset.0).unwrap_or(usize::MAX);
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(size));
        let bytes = view.get(start..start.saturating_add(length)).ok_or_else(|| {
            malformed(format!(
                "a count of {count} at offset {start} is out of range: it needs {length} bytes, \
                 and its buffer view has {}",
                view.len()
            ))
        })?;
        Ok(Self { bytes: bytes.into(), stride, ..self })
    }

    fn patched(self, asset: &'a Asset, sparse: &Sparse) -> Result<Self> {
        limits::check("elements", sparse.count.0, self.count as u64)?;
        let patches = sparse.count.0 as usize;
        let (indices, values) = (&sparse.indices, &sparse.values);
        let indices = Self::zeros(patches, 1, valid(indices.component_type, "componentType")?.0)
            .over(asset.view(indices.buffer_view.value())?, indices.byte_offset, None)?;
        let values = Self::zeros(patches, self.width, self.component).over(
            asset.view(values.buffer_view.value())?,
            values.byte_offset,
            None,
        )?;

        let (count, size) = (self.count, self.element_size());
        asset.budget.spend(count, size)?;
        let mut dense = Vec::with_capacity(count * size);
        (0..count).for_each(|index| dense.extend_from_slice(self.element(index)));
        for patch in 0..patches {
            let index = indices.index(patch) as usize;
            ensure!(index < count, "index {index} is out of range for {count} elements");
            dense[index * size..][..size].copy_from_slice(values.element(patch));
        }
        Ok(Self { bytes: dense.into(), stride: size, ..self })
    }

    fn element(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..][..self.element_size()]
    }

    #[inline]
    fn raw<const N: usize>(&self, element: usize, lane: usize) -> [u8; N] {
        let at = element * self.stride + lane * N;
        self.bytes[at..at + N].try_into().expect("the slice has N bytes")
    }

    /// An element of an accessor of unsigned scalars.
    #[inline]
    pub fn index(&self, element: usize) -> u32 {
        match self.component.size() {
            1 => u8::from_le_bytes(self.raw(element, 0)).into(),
            2 => u16::from_le_bytes(self.raw(element, 0)).into(),
            _ => u32::from_le_bytes(self.raw(element, 0)),
        }
    }

    #[inline]
    pub fn number(&self, element: usize, lane: usize) -> f32 {
        let integer = match self.component {
            ComponentType::F32 => return f32::from_le_bytes(self.raw(element, lane)),
            ComponentType::I8 => i8::from_le_bytes(self.raw(element, lane)).into(),
            ComponentType::U8 => u8::from_le_bytes(self.raw(element, lane)).into(),
            ComponentType::I16 => i16::from_le_bytes(self.raw(element, lane)).into(),
            ComponentType::U16 => u16::from_le_bytes(self.raw(element, lane)).into(),
            ComponentType::U32 => u32::from_le_bytes(self.raw(element, lane)) as f32,
        };
        if self.normalized { normalize(integer, self.component) } else { integer }
    }

    /// The first four numbers of an element, with `fill` where it has fewer.
    #[inline]
    pub fn vector(&self, element: usize, fill: f32) -> Vec4 {
        let lane = |lane| if lane < self.width { self.number(element, lane) } else { fill };
        Vec4::new(lane(0), lane(1), lane(2), lane(3))
    }
}

/// The fraction that an integer stands for (specification, section 3.11).
#[inline]
pub fn normalize(integer: f32, component: ComponentType) -> f32 {
    let largest = match component {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX as f32,
        ComponentType::F32 => return integer,
    };
    (integer / largest).max(-1.0)
}

pub fn valid<T>(value: Checked<T>, property: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(malformed(format!("its {property} is none that glTF defines"))),
    }
}
