//! Users' shaders: checked one at a time, then spliced together into the kernels.
//!
//! [`UserShader::compile`] expands a shader's macros and includes, gives its global names a prefix,
//! compiles it alone against the standard library (`glsl/std/`), and finds its [`Stage`]s and
//! [`Param`]s. It needs no GPU. What passes this check also compiles when spliced.
//!
//! A [`ShaderTable`] gathers the shaders of a scene with their values:
//!
//! ```
//! # use alhazen_shaders::KernelSource;
//! # use alhazen_shaders::user::{ShaderTable, Stage, UserShader, Value};
//! # let white = bytemuck::Zeroable::zeroed();
//! let contour = UserShader::builtin("contour")?;
//! let mut table = ShaderTable::new(white);
//! let shader_use: u32 = table.add(&contour, [("interval", Value::Number(0.5))])?;
//! let source = table.splice(KernelSource::builtin("kernels/shade.comp"), &[Stage::Surface]);
//! let shader_params = table.params(); // Upload these, and bind them under this name.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # What a kernel does
//!
//! It includes `"user/stages.glsl"`, which has the standard library and, for each spliced stage,
//! one function that switches on a shader use. [`NO_SHADER`], or a shader without that stage,
//! leaves `inout` arguments alone and gives an opacity of 1 and no light.
//!
//! ```glsl
//! void run_displace(uint shader_use, inout Vertex v);
//! float run_opacity(uint shader_use, State s);
//! void run_surface(uint shader_use, State s, inout Surface m);
//! vec3 run_illuminate(uint shader_use, State s, Surface m, LightSample l);
//! void run_light(uint shader_use, LightState s, inout vec3 intensity);
//! void run_volume(uint shader_use, VolumeState s, inout Medium m);
//! void run_imager(uint shader_use, inout Pixel p);
//! bool has_surface_stage(uint shader_use); // And so on, for each of them
//! ```
//!
//! The macros `HAS_SURFACE_SHADERS` and so on say whether any shader has a stage. The kernel fills
//! in the structs of `std/state.glsl`, defines `pixel_at` and `blurred_color` if it runs imagers,
//! and makes harmless whatever comes back: a shader may return NaN.

mod check;
mod fields;
mod isolate;
mod param;
mod preprocess;
mod signature;
mod stage;
mod statement;
mod table;
#[cfg(test)]
mod tests;
mod token;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub use param::{Param, ParamError, ParamType, Value};
pub use stage::Stage;
pub use table::{NO_SHADER, ShaderTable};

use crate::ShaderError;
use crate::source::Library;

/// The fields of `Surface` that describe a solid's inside, where `surface` does not run.
const READ_ONLY_FIELDS: [&str; 2] = ["attenuation_color", "attenuation_distance"];

/// A shader that has been found to compile. Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct UserShader {
    name: String,
    stages: Vec<Stage>,
    params: Vec<Param>,
    includes: Vec<PathBuf>,
    warnings: Vec<String>,
    fields: Arc<BTreeMap<Stage, fields::Fields>>,
    /// With [`token::PREFIX`] where the prefix of its names goes.
    code: Arc<str>,
}

impl UserShader {
    /// Checks a shader. Messages call it `name`, and its includes are looked for in `folder`.
    ///
    /// # Errors
    /// With the user's own file, line and text, if the shader is wrong or defines no stage.
    pub fn compile(name: &str, text: &str, folder: Option<&Path>) -> Result<Self, ShaderError> {
        let (expanded, files) = preprocess::expand(name, text, folder)?;
        let tokens = token::split(&expanded, &files.main);
        let shader = isolate::isolate(tokens.clone())
            .map_err(|problem| files.error(&problem.to_string()))?;
        if shader.stages.is_empty() {
            let stages = Stage::ALL.map(|stage| format!("\n    {}", stage.signature())).concat();
            let message =
                format!("{name}:1: error: the shader defines none of the stages:{stages}");
            return Err(ShaderError::Compile(message));
        }
        let params = check::compile_alone(&shader, &files)?;
        let (stages, code, mut warnings) = (shader.stages, shader.code.into(), shader.warnings);
        let fields = Arc::new(fields::of_stages(tokens));
        let ignored = READ_ONLY_FIELDS.iter().filter(|field| fields[&Stage::Surface].sets(field));
        warnings.extend(ignored.map(|field| {
            format!(
                "{name}: {field} is read-only, so setting it does nothing; set it on the material"
            )
        }));
        warnings.iter().for_each(|warning| warn_once(warning));
        let includes = files.on_disk();
        Ok(Self { name: name.into(), stages, params, includes, warnings, fields, code })
    }

    /// Checks one of the [`builtins`].
    ///
    /// # Errors
    /// If there is none of that name.
    pub fn builtin(name: &str) -> Result<Self, ShaderError> {
        Self::compile(&format!("{name}.glsl"), &builtin_source(name)?, None)
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The stages that it defines, in the order of [`Stage::ALL`].
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// Its parameters, in the order of their declarations.
    pub fn params(&self) -> &[Param] {
        &self.params
    }

    /// The parameter of this name.
    ///
    /// # Errors
    /// If there is none. The message suggests the nearest.
    pub fn param(&self, name: &str) -> Result<&Param, ParamError> {
        self.params.iter().find(|param| param.name == name).ok_or_else(|| {
            let names = self.params.iter().map(|param| param.name.as_str());
            let hint = suggest(name, &names.collect::<Vec<_>>());
            ParamError::Unknown { shader: self.name.clone(), name: name.into(), hint }
        })
    }

    /// Whether a stage may use a field of this name, such as `time`, of any struct.
    pub fn names_field(&self, stage: Stage, field: &str) -> bool {
        self.fields[&stage].names(field)
    }

    /// Whether a stage may write to a field of this name, such as `emission`, of any struct.
    pub fn sets_field(&self, stage: Stage, field: &str) -> bool {
        self.fields[&stage].sets(field)
    }

    /// The files that it included: when one changes, compile it again.
    pub fn includes(&self) -> &[PathBuf] {
        &self.includes
    }

    /// What in it may not do as its author meant. Compiling has logged these already.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Loading and rendering each compile a shader, but the user needs telling only once.
fn warn_once(warning: &str) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().expect("no panic holds the lock").insert(warning.into()) {
        tracing::warn!("{warning}");
    }
}

/// A shader that ships with alhazen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Builtin {
    /// What a scene file calls it.
    pub name: String,
    /// The comment on its first line.
    pub summary: String,
    /// Its GLSL, which is that of an ordinary user shader.
    pub source: String,
}

/// All built-in shaders, by name.
pub fn builtins() -> Vec<Builtin> {
    let mut all: Vec<_> = Library::iter()
        .filter_map(|path| {
            let name = path.strip_prefix("builtin/")?.strip_suffix(".glsl")?.to_owned();
            let source = Library::text(&path)?;
            let summary = source.lines().next()?.trim_start_matches('/').trim().to_owned();
            Some(Builtin { name, summary, source })
        })
        .collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

/// The GLSL of a built-in shader.
///
/// # Errors
/// If there is none of that name. The message suggests the nearest.
pub fn builtin_source(name: &str) -> Result<String, ShaderError> {
    let all = builtins();
    let found = all.iter().find(|builtin| builtin.name == name);
    found.map(|builtin| builtin.source.clone()).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|builtin| builtin.name.as_str()).collect();
        ShaderError::NoSuchBuiltin { name: name.into(), hint: suggest(name, &names) }
    })
}

/// The name that a typing slip would explain, or else all of them.
pub fn suggest(wrong: &str, names: &[&str]) -> String {
    const SIMILAR: f64 = 0.8;
    let scored = names.iter().map(|name| (strsim::jaro_winkler(wrong, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        None => "it has none".into(),
        Some((score, name)) if score >= SIMILAR => format!("did you mean {name}?"),
        Some(_) => format!("there are: {}", names.join(", ")),
    }
}
