//! GLSL to SPIR-V, with shaderc.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use rspirv::spirv::Op;
use shaderc::{CompileOptions, Compiler, OptimizationLevel, ResolvedInclude};

use crate::cache::Cache;
use crate::{KernelSource, ShaderError};

const PREAMBLE: &str = "#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
";

/// Includes nested deeper than this are taken for a cycle.
const MAX_INCLUDE_DEPTH: usize = 64;

/// Later messages mostly follow from the first.
const MAX_MESSAGES: usize = 5;

static COMPILER: LazyLock<shaderc::Result<Compiler>> = LazyLock::new(Compiler::new);

/// The compiler's messages, one a line, as `file:LINE: error: ...`.
pub(crate) type Log = String;

/// Given an include's path and its includer's name, gives the include's name and text.
pub(crate) type Resolver<'a> = dyn Fn(&str, &str) -> Result<(String, String), String> + 'a;

/// The kernel's SPIR-V, from the user's cache if it is there.
pub(crate) fn spirv(source: &KernelSource) -> Result<Vec<u32>, Log> {
    spirv_through(Cache::of_user().as_ref(), source)
}

pub(crate) fn spirv_through(cache: Option<&Cache>, source: &KernelSource) -> Result<Vec<u32>, Log> {
    let read = |path: &str| source.read(path).ok_or_else(|| format!("there is no file {path}"));
    let text = format!("{PREAMBLE}{}#line 1\n{}\n", source.defines.glsl(), read(source.name())?);
    let key = cache_key(source, &text);
    if let Some(spirv) = cache.and_then(|cache| cache.load(key, |path| source.read(path))) {
        return Ok(spirv);
    }
    let includes = RefCell::new(BTreeMap::new());
    let resolve = |path: &str, _: &str| {
        let content = read(path)?;
        includes.borrow_mut().insert(path.to_owned(), content.clone());
        Ok((path.to_owned(), content))
    };
    let compiled = run(&resolve, |compiler, options| {
        // spirv-opt adds half to the wait for a new kernel, and takes two thirds off that for a cached
        // one.
        if !source.is_custom {
            options.set_optimization_level(OptimizationLevel::Performance);
            // Otherwise optimisation strips the names that reflection needs.
            options.set_generate_debug_info();
        }
        let kind = shaderc::ShaderKind::Compute;
        compiler.compile_into_spirv(&text, kind, source.name(), "main", Some(options))
    })?;
    let spirv = without_source_text(compiled.as_binary());
    if let Some(cache) = cache {
        cache.store(key, &includes.borrow(), &spirv);
    }
    Ok(spirv)
}

/// Debug info quotes every file, not always as the UTF-8 that rspirv insists on. We need only names.
fn without_source_text(spirv: &[u32]) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    let (header, mut rest) = spirv.split_at(HEADER_WORDS);
    let mut kept = header.to_vec();
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((first >> 16) as usize);
        if !matches!(Op::from_u32(first & 0xffff), Some(Op::Source | Op::SourceContinued)) {
            kept.extend(instruction);
        }
        rest = after;
    }
    kept
}

/// Covers all input but the library's includes, which the cache entry itself vouches for.
fn cache_key(source: &KernelSource, text: &str) -> blake3::Hash {
    let compiler = (env!("SHADERC_IDENTITY"), shaderc::get_spirv_version(), source.is_custom);
    let input = (env!("CARGO_PKG_VERSION"), compiler, source.name(), text, &source.files);
    blake3::hash(format!("{input:?}").as_bytes())
}

/// Calls shaderc with our options.
pub(crate) fn run(
    resolve: &Resolver,
    call: impl FnOnce(&Compiler, &mut CompileOptions) -> shaderc::Result<shaderc::CompilationArtifact>,
) -> Result<shaderc::CompilationArtifact, Log> {
    let compiler = COMPILER.as_ref().map_err(ToString::to_string)?;
    let mut options = CompileOptions::new().map_err(|error| error.to_string())?;
    options.set_target_env(shaderc::TargetEnv::Vulkan, shaderc::EnvVersion::Vulkan1_2 as u32);
    options.set_target_spirv(shaderc::SpirvVersion::V1_5);
    options.set_auto_bind_uniforms(true);
    options.set_suppress_warnings();
    options.set_include_callback(|path, _, includer, depth| {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(format!("{path} includes itself; give it an #ifndef guard"));
        }
        let (resolved_name, content) = resolve(path, includer)?;
        Ok(ResolvedInclude { resolved_name, content })
    });
    call(compiler, &mut options).map_err(|error| match error {
        shaderc::Error::CompilationError(_, log) => log,
        other => other.to_string(),
    })
}

/// Keeps the first messages of a log, and quotes the line that each is about from `read`'s text.
pub(crate) fn explain(log: &str, read: impl Fn(&str) -> Option<String>) -> ShaderError {
    let quote = |message: &str| {
        let (path, line) = message.split_once(": error:")?.0.rsplit_once(':')?;
        let line: usize = line.parse().ok()?;
        let text = read(path)?;
        Some(format!("\n{line:>5} | {}", text.lines().nth(line.checked_sub(1)?)?.trim_end()))
    };
    let messages: Vec<String> = log
        .lines()
        .filter(|message| !message.is_empty() && !message.contains("compilation terminated"))
        .take(MAX_MESSAGES)
        .map(|message| {
            let plain = message.replace("error: '' : ", "error: ").replace("error:  ", "error: ");
            plain.trim_end().to_owned() + &quote(message).unwrap_or_default()
        })
        .collect();
    ShaderError::Compile(messages.join("\n"))
}
