//! Reads a kernel's interface from its SPIR-V, with rspirv.

mod index;

use std::collections::{HashMap, HashSet};

use rspirv::binary::Assemble;
use rspirv::dr::{Module, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, StorageClass, Word};

pub(crate) use self::index::Index;
use crate::{Field, Layout};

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
