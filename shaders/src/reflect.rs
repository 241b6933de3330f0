//! Reads a kernel's interface from its SPIR-V, with rspirv.

use std::collections::{HashMap, HashSet};

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, ExecutionMode, Op, StorageClass, Word};

use crate::{Field, Layout, Scalar};

/// A compiled kernel, and what it needs in order to run.
#[derive(Clone, Debug)]
pub struct Program {
    /// SPIR-V 1.5, whose entry point is `main`.
    pub spirv: Vec<u32>,
    /// The buffers that it uses. Each one's place here is its binding number in set 0.
    pub bindings: Vec<Binding>,
    /// The one member of its push constant block, if it uses one.
    pub push: Option<Field>,
    /// Threads in a workgroup, along each axis.
    pub group_size: [u32; 3],
    /// The size of its `shared` variables, without any padding.
    pub shared_bytes: u32,
}

/// A buffer that a kernel uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The name of the block's one member, or of the `uniform` variable.
    pub name: String,
    /// How the kernel sees it.
    pub kind: BindingKind,
}

/// How a kernel sees a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BindingKind {
    /// A `buffer` block with a member of this layout.
    Storage(Layout),
    /// A `uniform` block with a member of this layout.
    Uniform(Layout),
    /// A `usamplerBuffer`.
    Texels,
    /// An `accelerationStructureEXT`.
    TopLevel,
}

/// Reflects glslang's output, drops the resources that no code uses, and numbers the others.
pub(crate) fn program(spirv: &[u32]) -> Result<Program, String> {
    let mut module = load(spirv)?;
    let index = Index::new(&module);
    let used: HashSet<Word> =
        (module.functions.iter().flat_map(|function| function.all_inst_iter()))
            .flat_map(|instruction| instruction.operands.iter().filter_map(Operand::id_ref_any))
            .collect();

    let (mut bindings, mut push, mut shared_bytes) = (Vec::new(), None, 0_u32);
    let (mut numbers, mut unused) = (HashMap::new(), HashSet::new());
    for (id, class, type_id) in index.variables() {
        use StorageClass::{PushConstant, StorageBuffer, Uniform, UniformConstant};
        if class == StorageClass::Workgroup && used.contains(&id) {
            shared_bytes = shared_bytes.saturating_add(index.packed_size(type_id));
        }
        if !matches!(class, PushConstant | StorageBuffer | Uniform | UniformConstant) {
            continue;
        }
        if !used.contains(&id) {
            unused.insert(id);
        } else if class == PushConstant {
            push = Some(index.only_member(type_id)?);
        } else {
            numbers.insert(id, bindings.len() as u32);
            bindings.push(index.binding(id, class, type_id)?);
        }
    }
    let group_size = group_size(&module).ok_or("the workgroup size must be a literal")?;
    remove_variables(&mut module, &unused);
    renumber(&mut module, &numbers);
    Ok(Program { spirv: module.assemble(), bindings, push, group_size, shared_bytes })
}

pub(crate) fn load(spirv: &[u32]) -> Result<Module, String> {
    rspirv::dr::load_words(spirv).map_err(|error| format!("unreadable SPIR-V: {error}"))
}

fn group_size(module: &Module) -> Option<[u32; 3]> {
    module.execution_modes.iter().find_map(|mode| match &mode.operands[1..] {
        [Operand::ExecutionMode(ExecutionMode::LocalSize), x, y, z] => {
            Some([x, y, z].map(Operand::unwrap_literal_bit32))
        }
        _ => None,
    })
}

fn remove_variables(module: &mut Module, ids: &HashSet<Word>) {
    let is_one = |operand: &Operand| operand.id_ref_any().is_some_and(|id| ids.contains(&id));
    module.types_global_values.retain(|value| !value.result_id.is_some_and(|id| ids.contains(&id)));
    module.debug_names.retain(|name| !is_one(&name.operands[0]));
    module.annotations.retain(|annotation| !is_one(&annotation.operands[0]));
    for entry_point in &mut module.entry_points {
        entry_point.operands.retain(|operand| !is_one(operand));
    }
}

/// glslang's own numbers clash when a resource appears only behind a constant `if`.
fn renumber(module: &mut Module, numbers: &HashMap<Word, u32>) {
    for annotation in &mut module.annotations {
        if let [Operand::IdRef(id), Operand::Decoration(decoration), Operand::LiteralBit32(value)] =
            &mut annotation.operands[..]
        {
            match (decoration, numbers.get(id)) {
                (Decoration::Binding, Some(number)) => *value = *number,
                (Decoration::DescriptorSet, _) => *value = 0,
                _ => {}
            }
        }
    }
}

/// An id, or one member of the struct that has this id.
type Target = (Word, Option<u32>);

/// A module's global definitions, names and decorations, by id.
pub(crate) struct Index<'a> {
    module: &'a Module,
    definitions: HashMap<Word, &'a Instruction>,
    names: HashMap<Target, &'a str>,
    decorations: HashMap<(Target, Decoration), usize>,
}

impl<'a> Index<'a> {
    pub(crate) fn new(module: &'a Module) -> Self {
        use Operand::{IdRef, LiteralBit32, LiteralString};
        let definitions =
            module.types_global_values.iter().filter_map(|value| Some((value.result_id?, value)));
        let names = module.debug_names.iter().filter_map(|name| match &name.operands[..] {
            [IdRef(id), LiteralString(name)] => Some(((*id, None), name.as_str())),
            [IdRef(id), LiteralBit32(member), LiteralString(name)] => {
                Some(((*id, Some(*member)), name.as_str()))
            }
            _ => None,
        });
        let decorations = module.annotations.iter().filter_map(|note| match note.operands[..] {
            [IdRef(id), Operand::Decoration(kind), LiteralBit32(value)] => {
                Some((((id, None), kind), value as usize))
            }
            [IdRef(id), LiteralBit32(member), Operand::Decoration(kind), LiteralBit32(value)] => {
                Some((((id, Some(member)), kind), value as usize))
            }
            _ => None,
        });
        Self {
            module,
            definitions: definitions.collect(),
            names: names.collect(),
            decorations: decorations.collect(),
        }
    }

    /// The type, constant or global variable that has this id.
    pub(crate) fn definition(&self, id: Word) -> Option<&'a Instruction> {
        self.definitions.get(&id).copied()
    }

    pub(crate) fn name(&self, id: Word) -> &'a str {
        self.names.get(&(id, None)).copied().unwrap_or_default()
    }

    /// Each global variable's id, storage class and type.
    fn variables(&self) -> impl Iterator<Item = (Word, StorageClass, Word)> {
        let globals = self.module.types_global_values.iter();
        globals.filter(|value| value.class.opcode == Op::Variable).filter_map(|variable| {
            let class = variable.operands[0].unwrap_storage_class();
            let pointer = self.definition(variable.result_type?)?;
            Some((variable.result_id?, class, pointer.operands[1].unwrap_id_ref()))
        })
    }

    fn binding(&self, id: Word, class: StorageClass, type_id: Word) -> Result<Binding, String> {
        if class == StorageClass::UniformConstant {
            let name = self.name(id).to_owned();
            let opcode = self.definition(type_id).map(|definition| definition.class.opcode);
            if opcode == Some(Op::TypeAccelerationStructureKHR) {
                return Ok(Binding { name, kind: BindingKind::TopLevel });
            }
            if !self.is_texel_table(type_id) {
                return Err(format!("{name} must be a usamplerBuffer or a block"));
            }
            return Ok(Binding { name, kind: BindingKind::Texels });
        }
        let Field { name, layout, .. } = self.only_member(type_id)?;
        let is_uniform = class == StorageClass::Uniform;
        let kind =
            if is_uniform { BindingKind::Uniform(layout) } else { BindingKind::Storage(layout) };
        Ok(Binding { name, kind })
    }

    fn is_texel_table(&self, type_id: Word) -> bool {
        let Some(definition) = self.definition(type_id) else { return false };
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::TypeSampledImage, [Operand::IdRef(image)]) => self.is_texel_table(*image),
            (
                Op::TypeImage,
                [Operand::IdRef(texel), Operand::Dim(Dim::DimBuffer), _, _, _, sampled, ..],
            ) => {
                self.layout(*texel) == Some(Layout::Scalar(Scalar::Uint(32)))
                    && *sampled == Operand::LiteralBit32(1)
            }
            _ => false,
        }
    }

    fn only_member(&self, block: Word) -> Result<Field, String> {
        let name = self.name(block);
        match self.layout(block) {
            Some(Layout::Struct { mut fields, .. }) if fields.len() == 1 => Ok(fields.remove(0)),
            Some(_) => Err(format!("block {name} must have one member, by whose name it is bound")),
            None => Err(format!("block {name} may hold only numbers, vectors, arrays and structs")),
        }
    }

    /// For a type that has no layout of its own.
    fn packed_size(&self, type_id: Word) -> u32 {
        let Some(definition) = self.definition(type_id) else { return 0 };
        let count = |operand: &Operand| match operand {
            Operand::IdRef(constant) => self.definition(*constant)?.operands.first().cloned(),
            literal => Some(literal.clone()),
        };
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::TypeInt | Op::TypeFloat, [Operand::LiteralBit32(bits), ..]) => bits / 8,
            (
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray,
                [Operand::IdRef(element), length],
            ) => {
                let Some(Operand::LiteralBit32(length)) = count(length) else { return 0 };
                self.packed_size(*element).saturating_mul(length)
            }
            (Op::TypeStruct, members) => (members.iter())
                .map(|member| self.packed_size(member.unwrap_id_ref()))
                .fold(0, u32::saturating_add),
            _ => 4,
        }
    }

    /// `None` for a type that has no twin in Rust.
    pub(crate) fn layout(&self, type_id: Word) -> Option<Layout> {
        let definition = self.definition(type_id)?;
        let id = |at: usize| definition.operands[at].unwrap_id_ref();
        let literal = |at: usize| definition.operands[at].unwrap_literal_bit32();
        let array = |len| {
            let stride = *self.decorations.get(&((type_id, None), Decoration::ArrayStride))?;
            Some(Layout::Array { element: Box::new(self.layout(id(0))?), len, stride })
        };
        match definition.class.opcode {
            Op::TypeFloat => Some(Layout::Scalar(Scalar::Float(literal(0)))),
            Op::TypeInt if literal(1) == 1 => Some(Layout::Scalar(Scalar::Int(literal(0)))),
            Op::TypeInt => Some(Layout::Scalar(Scalar::Uint(literal(0)))),
            // A buffer reference is an address.
            Op::TypePointer => Some(Layout::Scalar(Scalar::Uint(64))),
            Op::TypeVector => match self.layout(id(0))? {
                Layout::Scalar(scalar) => Some(Layout::Vector(scalar, literal(1) as usize)),
                _ => None,
            },
            Op::TypeRuntimeArray => array(None),
            Op::TypeArray => match self.definition(id(1))?.operands[..] {
                [Operand::LiteralBit32(len)] => array(Some(len as usize)),
                _ => None,
            },
            Op::TypeStruct => {
                let fields = (0..definition.operands.len()).map(|member| {
                    let target = (type_id, Some(member as u32));
                    Some(Field {
                        name: (*self.names.get(&target)?).into(),
                        offset: *self.decorations.get(&(target, Decoration::Offset))?,
                        layout: self.layout(id(member))?,
                    })
                });
                let fields = fields.collect::<Option<_>>()?;
                Some(Layout::Struct { name: self.name(type_id).into(), fields })
            }
            _ => None,
        }
    }
}
