//! Compiles one shader alone, and reflects its parameters from the SPIR-V.

use rspirv::dr::{Module, Operand};
use rspirv::spirv::{Capability, Op, Word};

use super::isolate::{Declaration, Isolated};
use super::preprocess::Files;
use super::token::PREFIX;
use super::{Param, ParamType, Stage, Value, param};
use crate::reflect::{self, Index};
use crate::{KernelSource, Layout, Scalar, ShaderError, compile};

/// Stands for the shader's prefix, and is taken out of messages.
const CHECK_PREFIX: &str = "user0";

/// The kernel stores each default in a variable whose name starts with this.
const REFLECTED: &str = "reflected_";

pub(super) fn compile_alone(shader: &Isolated, files: &Files) -> Result<Vec<Param>, ShaderError> {
    let fail = |message: &str| files.error(&format!("{}: error: {message}", files.main));
    let spirv = compile::spirv(&kernel(shader, &files.main)).map_err(|log| {
        let is_missing = |name: &&str| {
            log.contains(&format!("{name}(")) && log.contains("No function definition")
        };
        if let Some(name) = ["pixel_at", "blurred_color"].into_iter().find(is_missing) {
            return fail(&format!("only an imager can call {name}"));
        }
        let log = log.replace(&format!("{CHECK_PREFIX}_"), "");
        files.error(&log.replace(&format!("{CHECK_PREFIX}default_"), ""))
    })?;
    let module = reflect::load(&spirv).map_err(|problem| fail(&problem))?;
    let doubles = [Operand::Capability(Capability::Float64)];
    if module.capabilities.iter().any(|capability| capability.operands == doubles) {
        return Err(fail("many GPUs have no doubles; use float"));
    }
    let index = Index::new(&module);
    let reflected = shader.params.iter().map(|Declaration { name, type_, end }| {
        let default = stored_constant(&module, &index, &format!("{REFLECTED}{name}"));
        let default = default.and_then(|id| value(&index, id));

        if *type_ != ParamType::Image
            && default.as_ref().and_then(|value| type_.encode(value)).is_none()
        {
            let problem = end.problem(format!("the default of {name} must be a finite constant"));
            return Err(files.error(&problem.to_string()));
        }
        let line = files.text(end.file).and_then(|text| text.lines().nth(end.line.checked_sub(1)?));
        let (range, help) = param::parse_comment(line.unwrap_or_default());
        Ok(Param { name: name.clone(), type_: *type_, default, range, help })
    });
    reflected.collect()
}

/// A kernel that is never run. It calls every stage, so that the compiler checks their calls too.
fn kernel(shader: &Isolated, name: &str) -> KernelSource {
    let mut glsl = format!("#include \"std/std.glsl\"\n{}", shader.code);
    let mut main = format!("{PREFIX}begin();\n");
    for Declaration { name, type_, .. } in &shader.params {
        if *type_ != ParamType::Image {
            glsl += &format!("{} {REFLECTED}{name};\n", type_.glsl());
            main += &format!("{REFLECTED}{name} = {PREFIX}default_{name};\n");
        }
    }
    for stage in &shader.stages {
        let variables = stage.parameter_list().replace("inout ", "").replace(',', ";");
        main += &format!("{{ {variables}; {PREFIX}_{stage}({}); }}\n", stage.argument_list());
    }
    if shader.stages.contains(&Stage::Imager) {
        glsl += "Pixel pixel_at(ivec2 coord) { Pixel p; return p; }\n";
        glsl += "vec3 blurred_color(vec2 uv, float radius) { return vec3(0.0); }\n";
    }
    glsl += &format!("void main() {{\n{main}}}\n");
    KernelSource::text(format!("{name} (as a whole)"), glsl.replace(PREFIX, CHECK_PREFIX))
}

/// What the kernel stores in the variable of this name.
fn stored_constant(module: &Module, index: &Index, variable: &str) -> Option<Word> {
    let mut instructions = module.functions.iter().flat_map(|function| function.all_inst_iter());
    instructions.find_map(|instruction| {
        match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Store, [Operand::IdRef(target), Operand::IdRef(value), ..]) => {
                let is_global = index.definition(*target).is_some();
                (is_global && index.name(*target) == variable).then_some(*value)
            }
            _ => None,
        }
    })
}

fn value(index: &Index, id: Word) -> Option<Value> {
    let constant = index.definition(id)?;
    match (constant.class.opcode, &constant.operands[..]) {
        (Op::ConstantTrue, _) => Some(Value::Bool(true)),
        (Op::ConstantFalse, _) => Some(Value::Bool(false)),
        (Op::Constant, &[Operand::LiteralBit32(bits)]) => {
            match index.layout(constant.result_type?)? {
                Layout::Scalar(Scalar::Int(_)) => Some(Value::Number(bits.cast_signed().into())),
                // By way of its shortest decimal, so that 0.1 stays 0.1.
                _ => f32::from_bits(bits).to_string().parse().ok().map(Value::Number),
            }
        }
        (Op::ConstantComposite, components) => {
            let components =
                components.iter().map(|component| match value(index, component.id_ref_any()?)? {
                    Value::Number(x) => Some(x as f32),
                    _ => None,
                });
            components.collect::<Option<_>>().map(Value::Vector)
        }
        _ => None,
    }
}
