//! `alhazen shader`

use std::path::{Path, PathBuf};

use alhazen::Error;
use alhazen::world::ShaderSource;
use alhazen_render::shading::compile;
use alhazen_shaders::user::{UserShader, builtin_source, builtins};

use crate::terminal::print;

#[derive(clap::Subcommand)]
pub enum Shader {
    /// List the built-in shaders
    List,
    /// Print the source of a built-in shader, to read or to start from
    Show {
        /// One of `alhazen shader list`
        name: String,
    },
    /// Compile a shader, and list its stages and parameters
    Check {
        /// A GLSL file, or the name of a built-in shader
        file: PathBuf,
    },
}

impl Shader {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::List => {
                for builtin in builtins() {
                    let stages = stages(&UserShader::builtin(&builtin.name)?);
                    print(format_args!("{:<12} {stages:<18} {}\n", builtin.name, builtin.summary))?;
                }
            }
            Self::Show { name } => print(builtin_source(&name)?)?,
            Self::Check { file } => {
                let shader = compile(&source(&file)?)?;
                print(format_args!("{} compiles\nstages: {}\n", shader.name(), stages(&shader)))?;
                for param in shader.params() {
                    print(format_args!("{param}\n"))?;
                }
            }
        }
        Ok(())
    }
}

fn source(file: &Path) -> Result<ShaderSource, Error> {
    if file.extension().is_none() && !file.exists() {
        return Ok(ShaderSource::Builtin(file.display().to_string()));
    }
    ShaderSource::read(file).map_err(|cause| Error::Read { file: file.into(), cause })
}

fn stages(shader: &UserShader) -> String {
    shader.stages().iter().map(|stage| stage.name()).collect::<Vec<_>>().join(", ")
}
