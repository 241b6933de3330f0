//! Compiles each source once, however many entities use it.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use alhazen_scene::ShaderSource;
use alhazen_shaders::ShaderError;
use alhazen_shaders::user::UserShader;
use rustc_hash::FxHashMap;

/// Checks a shader by itself, which takes no device.
///
/// # Errors
/// With the user's own file, line and text.
pub fn compile(source: &ShaderSource) -> Result<UserShader, ShaderError> {
    match source {
        ShaderSource::Builtin(name) => UserShader::builtin(name),
        ShaderSource::Text { name, text, folder } => {
            UserShader::compile(name, text, folder.as_deref())
        }
    }
}

pub(super) struct Compiled {
    pub shader: UserShader,
    /// Whether the user has been told that it returns bad values.
    pub faulted: AtomicBool,
    /// Its includes as they were.
    included: Vec<Option<Vec<u8>>>,
}

#[derive(Default)]
pub(super) struct Library(FxHashMap<ShaderSource, Arc<Compiled>>);

impl Library {
    pub fn get(&mut self, source: &ShaderSource) -> Result<Arc<Compiled>, ShaderError> {
        if let Some(known) = self.0.get(source) {
            return Ok(known.clone());
        }
        let shader = compile(source)?;
        let included = read_includes(&shader);
        let compiled = Arc::new(Compiled { shader, faulted: AtomicBool::new(false), included });
        self.0.insert(source.clone(), compiled.clone());
        Ok(compiled)
    }

    /// Forgets the shaders of which an include has been edited.
    pub fn forget_stale(&mut self) {
        self.0.retain(|_, compiled| compiled.included == read_includes(&compiled.shader));
    }

    pub fn forget_unused(&mut self) {
        self.0.retain(|_, compiled| Arc::strong_count(compiled) > 1);
    }
}

fn read_includes(shader: &UserShader) -> Vec<Option<Vec<u8>>> {
    shader.includes().iter().map(|path| fs::read(path).ok()).collect()
}
