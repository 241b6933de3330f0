//! Looks up the names and types in a SPIR-V module.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, Op, StorageClass, Word};

use super::{Binding, BindingKind};
use crate::{Field, Layout, Scalar};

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
    pub(super) fn variables(&self) -> impl Iterator<Item = (Word, StorageClass, Word)> {
        let globals = self.module.types_global_values.iter();
        globals.filter(|value| value.class.opcode == Op::Variable).filter_map(|variable| {
            let class = variable.operands[0].unwrap_storage_class();
            let pointer = self.definition(variable.result_type?)?;
            Some((variable.result_id?, class, pointer.operands[1].unwrap_id_ref()))
        })
    }

    pub(super) fn binding(
        &self,
        id: Word,
        class: StorageClass,
        type_id: Word,
    ) -> Result<Binding, String> {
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

    pub(super) fn only_member(&self, block: Word) -> Result<Field, String> {
        let name = self.name(block);
        match self.layout(block) {
            Some(Layout::Struct { mut fields, .. }) if fields.len() == 1 => Ok(fields.remove(0)),
            Some(_) => Err(format!("block {name} must have one member, by whose name it is bound")),
            None => Err(format!("block {name} may hold only numbers, vectors, arrays and structs")),
        }
    }

    /// For a type that has no layout of its own.
    pub(super) fn packed_size(&self, type_id: Word) -> u32 {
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
