//! What a kernel is compiled from.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Program, ShaderError, ShaderStruct, compile, generate, reflect, shared};

/// The GLSL that ships. Debug builds read it from disk, so that an edit needs no rebuild.
#[derive(rust_embed::Embed)]
#[folder = "glsl"]
pub(crate) struct Library;

impl Library {
    pub(crate) fn text(path: &str) -> Option<String> {
        Self::get(path).map(|file| String::from_utf8_lossy(&file.data).into_owned())
    }
}

/// The macros that specialise a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Defines(BTreeMap<String, u32>);

impl Defines {
    /// Defines `name` as 0 or 1, for `#if`.
    pub fn flag(&mut self, name: &str, on: bool) -> &mut Self {
        self.number(name, on.into())
    }

    /// Defines `name` as an integer literal.
    pub fn number(&mut self, name: &str, value: u32) -> &mut Self {
        self.0.insert(name.into(), value);
        self
    }

    /// The value of a number or flag.
    pub fn get(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    pub(crate) fn glsl(&self) -> String {
        self.0.iter().map(|(name, value)| format!("#define {name} {value}\n")).collect()
    }
}

/// A compute shader with all that decides its SPIR-V. Equal sources give equal kernels.
///
/// The text needs no `#version`, extensions or binding numbers. Includes are relative to the
/// library's root.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KernelSource {
    name: String,
    pub(crate) defines: Defines,
    /// These hide the library's files of the same path.
    pub(crate) files: BTreeMap<String, Arc<str>>,
    /// It holds code that is not the library's, and so is new at every save.
    pub(crate) is_custom: bool,
}

impl KernelSource {
    /// A kernel of the library, such as `kernels/shade.comp`.
    pub fn builtin(path: impl Into<String>) -> Self {
        Self {
            name: path.into(),
            defines: Defines::default(),
            files: BTreeMap::new(),
            is_custom: false,
        }
    }

    /// A kernel given as text. Messages and timings call it `name`.
    pub fn text(name: impl Into<String>, glsl: impl AsRef<str>) -> Self {
        let name = name.into();
        Self { is_custom: true, ..Self::builtin(&name).file(name, glsl) }
    }

    /// Adds macros, replacing earlier ones of the same name.
    #[must_use]
    pub fn defines(mut self, defines: &Defines) -> Self {
        self.defines.0.extend(defines.0.clone());
        self
    }

    /// Adds a file that the kernel can include.
    #[must_use]
    pub fn file(mut self, path: impl Into<String>, text: impl AsRef<str>) -> Self {
        self.files.insert(path.into(), text.as_ref().into());
        self
    }

    /// Adds `<shared/T.glsl>` for a struct that is defined outside [`shared`].
    #[must_use]
    pub fn share<T: ShaderStruct>(self) -> Self {
        self.file(generate::include_path(&T::layout()), generate::include::<T>())
    }

    /// The kernel's path or name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Compiles the kernel, or finds it in the disk cache, and reflects it. Needs no GPU.
    ///
    /// # Errors
    /// If the GLSL is wrong, or declares something that cannot be bound.
    pub fn compile(&self) -> Result<Program, ShaderError> {
        let explain = |log: String| compile::explain(&log, |path| self.read(path));
        reflect::program(&compile::spirv(self).map_err(explain)?)
            .map_err(|problem| ShaderError::Interface { kernel: self.name.clone(), problem })
    }

    /// The text of the kernel itself or of one of its includes.
    pub(crate) fn read(&self, path: &str) -> Option<String> {
        let own = self.files.get(path).map(|text| text.to_string());
        own.or_else(|| shared::include(path)).or_else(|| Library::text(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Mesa 22 may fold a uniform block's values into the kernel, compiling it anew for every dispatch.
    #[test]
    fn no_kernel_has_a_uniform_block() {
        for path in Library::iter() {
            let text = Library::text(&path).unwrap();
            assert!(!text.contains("layout(scalar) uniform"), "{path}: use a readonly buffer");
        }
    }
}
