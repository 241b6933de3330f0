//! The shaders of one scene: their code for the kernels, and their values for a buffer.
//!
//! A *shader use* is one shader with one set of values. Its low bits are the shader's number, from
//! 1, and its high bits the first texel of its values, so reaching them takes no further lookup.

use glam::UVec4;

use super::token::PREFIX;
use super::{ParamError, Stage, UserShader, Value};
use crate::shared::{ImageRecord, SHADER_NUMBER_BITS as SHADER_BITS};
use crate::{Defines, KernelSource};

/// The shader use of something that has no shader.
pub const NO_SHADER: u32 = 0;

const MAX_SHADERS: usize = (1 << SHADER_BITS) - 1;
const MAX_TEXELS: usize = 1 << (u32::BITS - SHADER_BITS);
const WORDS_PER_TEXEL: usize = 4;

/// The shaders of one scene, and the values of each use of them.
///
/// Build it anew after any change. The same shaders in the same order give an equal
/// [`KernelSource`] whatever their values, so there is then nothing to compile.
#[derive(Clone, Debug)]
pub struct ShaderTable {
    shaders: Vec<UserShader>,
    texels: Vec<UVec4>,
    white: ImageRecord,
}

impl ShaderTable {
    /// `white` is read in place of an image that is not set. It must be a real image, since a driver
    /// may load from it even behind a branch that no thread takes.
    pub fn new(white: ImageRecord) -> Self {
        Self { shaders: Vec::new(), texels: Vec::new(), white }
    }

    /// Adds a use of a shader, and returns the number by which kernels run it. Parameters that
    /// `values` does not name keep their defaults.
    ///
    /// # Errors
    /// If a name is not one of the shader's parameters, or a value does not fit.
    pub fn add<'a>(
        &mut self,
        shader: &UserShader,
        values: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<u32, ParamError> {
        let words = self.pack(shader, values.into_iter().collect())?;
        let known = self.shaders.iter().position(|known| known.code == shader.code);
        let (index, first_texel) = (known.unwrap_or(self.shaders.len()), self.texels.len());
        let counts =
            [("shaders", index, MAX_SHADERS), ("texels of parameters", first_texel, MAX_TEXELS)];
        if let Some((what, _, limit)) = counts.into_iter().find(|(_, used, limit)| used >= limit) {
            return Err(ParamError::TooMany { shader: shader.name.clone(), what, limit });
        }
        self.shaders.extend(known.is_none().then(|| shader.clone()));
        self.texels.extend(words.chunks(WORDS_PER_TEXEL).map(UVec4::from_slice));
        Ok((first_texel as u32) << SHADER_BITS | (index as u32 + 1))
    }

    /// The values of all uses. Kernels read them as `shader_params`.
    pub fn params(&self) -> &[UVec4] {
        &self.texels
    }

    /// Whether any shader defines this stage.
    pub fn has(&self, stage: Stage) -> bool {
        self.shaders.iter().any(|shader| shader.stages.contains(&stage))
    }

    /// Lets a kernel include `"user/stages.glsl"`, with a `run_` function for each of `stages`, and
    /// defines their `HAS_..._SHADERS` flags. Shaders that have none of them are left out, so that
    /// editing one compiles only the kernels that run it.
    pub fn splice(&self, mut kernel: KernelSource, stages: &[Stage]) -> KernelSource {
        let mut glsl = String::from("#ifndef USER_STAGES_GLSL\n#define USER_STAGES_GLSL\n");
        glsl += "#include \"std/std.glsl\"\nuniform usamplerBuffer shader_params;\n";
        for (number, shader) in self.numbered(stages) {
            let code = format!("{}#line 1 \"user/stages.glsl\"\n{}", shader.code, loader(shader));
            glsl += &code.replace(PREFIX, &format!("user{number}"));
            kernel.is_custom = true;
        }
        let mut defines = Defines::default();
        for &stage in stages {
            glsl += &self.dispatcher(stage);
            defines.flag(&format!("HAS_{}_SHADERS", stage.name().to_uppercase()), self.has(stage));
        }
        kernel.file("user/stages.glsl", glsl + "#endif\n").defines(&defines)
    }

    /// The words of one use, padded to whole texels.
    fn pack(
        &self,
        shader: &UserShader,
        values: Vec<(&str, Value)>,
    ) -> Result<Vec<u32>, ParamError> {
        values.iter().try_for_each(|(name, _)| shader.param(name).map(drop))?;
        let (white, mut words) = (Value::Image(self.white), Vec::new());
        for param in &shader.params {
            let given =
                values.iter().rfind(|(name, _)| *name == param.name).map(|(_, value)| value);
            words.extend(
                param.encode(&shader.name, given.or(param.default.as_ref()).unwrap_or(&white))?,
            );
        }
        words.resize(words.len().next_multiple_of(WORDS_PER_TEXEL), 0);
        Ok(words)
    }

    /// The shaders that have any of these stages.
    fn numbered(&self, stages: &[Stage]) -> impl Iterator<Item = (u32, &UserShader)> {
        let has_one =
            |shader: &UserShader| stages.iter().any(|stage| shader.stages.contains(stage));
        (1..).zip(&self.shaders).filter(move |(_, shader)| has_one(shader))
    }

    fn dispatcher(&self, stage: Stage) -> String {
        let (result, arguments) = (stage.result_type(), stage.argument_list());
        let (mut branches, mut has_stage) = (String::new(), String::from("false"));
        for (number, _) in self.numbered(&[stage]) {
            let assign = if result == "void" { "" } else { "result = " };
            let call = format!(
                "user{number}load(first_texel); {assign}user{number}_{stage}({arguments});"
            );
            branches += &format!("    if (shader == {number}u) {{ {call} }}\n");
            has_stage += &format!(" || shader == {number}u");
        }
        let (declare, finish) = match stage.neutral_result() {
            "" => (String::new(), ""),
            neutral => (format!("    {result} result = {neutral};\n"), "    return result;\n"),
        };
        let shader = format!("    uint shader = shader_use & {MAX_SHADERS}u;\n");
        format!(
            "bool has_{stage}_stage(uint shader_use) {{\n{shader}    return {has_stage};\n}}\n\
             {result} run_{stage}(uint shader_use, {}) {{\n{shader}    \
             int first_texel = int(shader_use >> {SHADER_BITS});\n{declare}{branches}{finish}}}\n",
            stage.parameter_list()
        )
    }
}

/// A function that sets a shader's `param`s and other globals. Once it is inlined, the driver drops
/// the fetches that the stage does not need.
fn loader(shader: &UserShader) -> String {
    let (mut assignments, mut next_word) = (String::new(), 0);
    for param in &shader.params {
        let words = next_word..next_word + param.type_.words();
        next_word = words.end;
        let words: Vec<_> = words
            .map(|word| format!("t{}[{}]", word / WORDS_PER_TEXEL, word % WORDS_PER_TEXEL))
            .collect();
        assignments += &format!("    {PREFIX}_{} = {};\n", param.name, param.type_.decode(&words));
    }
    let fetches: String = (0..next_word.div_ceil(WORDS_PER_TEXEL))
        .map(|texel| {
            format!("    uvec4 t{texel} = texelFetch(shader_params, first_texel + {texel});\n")
        })
        .collect();
    format!(
        "void {PREFIX}load(int first_texel) {{\n{fetches}{assignments}    {PREFIX}begin();\n}}\n"
    )
}
