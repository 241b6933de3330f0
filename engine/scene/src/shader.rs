//! Users' shaders, and the things that exist only to carry one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use bevy_ecs::prelude::*;
use glam::Vec3;

use crate::ParentFromObject;

/// GLSL that changes what its entity does: a material, a light, a [`Volume`] or an [`Imager`].
///
/// Changing the source compiles; changing a parameter does not.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Shader {
    /// The code.
    pub source: ShaderSource,
    /// The `param`s that do not keep their defaults.
    pub params: BTreeMap<String, ParamValue>,
}

/// Where a [`Shader`]'s code comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ShaderSource {
    /// One of those that `alhazen shader list` names.
    Builtin(String),
    /// The user's own.
    Text {
        /// What messages call it, such as `gobo.glsl`.
        name: String,
        /// The GLSL.
        text: Arc<str>,
        /// Where its includes are found. Without a folder it can have none.
        folder: Option<PathBuf>,
    },
}

/// A value for a shader's `param`.
#[derive(Clone, Debug, PartialEq)]
pub enum ParamValue {
    /// For a `bool`.
    Bool(bool),
    /// For a `float` or an `int`, or for every component of a vector or `color`.
    Number(f64),
    /// For a vector or `color` of this many components.
    Vector(Vec<f32>),
    /// For an `image`: the entity with the [`Image`](crate::Image).
    Image(Entity),
}

/// On a material: how often each triangle is split in four before its shader's `displace` runs.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subdivide(pub u32);

/// On a [`MeshInstance`](crate::MeshInstance) whose materials subdivide or displace it: the entity
/// with the [`Mesh`](crate::Mesh) that is drawn in place of its own. The renderer keeps this.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Displaced(pub Entity);

/// A box, placed by its transform, that the `volume` stage of its [`Shader`] fills.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(ParentFromObject)]
pub struct Volume {
    /// The lowest corner, in object space.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

/// Runs the `imager` stage of its [`Shader`] on the finished picture.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Imager {
    /// Lower ones run first.
    pub order: i32,
}

impl Shader {
    /// With every parameter at its default.
    pub fn new(source: ShaderSource) -> Self {
        Self { source, params: BTreeMap::new() }
    }

    /// A built-in shader, with every parameter at its default.
    pub fn builtin(name: impl Into<String>) -> Self {
        Self::new(ShaderSource::Builtin(name.into()))
    }

    /// Sets one parameter.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, value: impl Into<ParamValue>) -> Self {
        self.params.insert(name.into(), value.into());
        self
    }
}

impl ShaderSource {
    /// The file's present text. Bytes that are not UTF-8, as in a Latin-1 comment, are replaced.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn read(path: &Path) -> io::Result<Self> {
        Ok(Self::Text {
            name: path.display().to_string(),
            text: String::from_utf8_lossy(&fs::read(path)?).into(),
            folder: path.parent().map(Path::to_path_buf),
        })
    }

    /// The `SHADER` of `--set SHADER.NAME=VALUE`: no folder and no extension.
    pub fn short_name(&self) -> &str {
        let (Self::Builtin(name) | Self::Text { name, .. }) = self;
        Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
    }
}

impl From<bool> for ParamValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<f64> for ParamValue {
    fn from(value: f64) -> Self {
        Self::Number(value)
    }
}

impl<const N: usize> From<[f32; N]> for ParamValue {
    fn from(components: [f32; N]) -> Self {
        Self::Vector(components.into())
    }
}

impl From<Vec3> for ParamValue {
    fn from(vector: Vec3) -> Self {
        vector.to_array().into()
    }
}
