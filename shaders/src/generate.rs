//! Writes the GLSL include of a Rust struct.

use crate::{Layout, Scalar, ShaderStruct};

/// Bytes in one texel of an RGBA32UI table.
const TEXEL_BYTES: usize = 16;

/// The path under which GLSL includes a struct.
pub(crate) fn include_path(layout: &Layout) -> String {
    format!("shared/{layout}.glsl")
}

/// The struct, its constants and, if it fills whole texels, functions from and to those.
pub(crate) fn include<T: ShaderStruct>() -> String {
    let layout = T::layout();
    let Layout::Struct { name, fields } = &layout else { return String::new() };
    let mut glsl = format!("#ifndef SHARED_{name}\n#define SHARED_{name}\n");
    for field in fields {
        let mut inner = &field.layout;
        while let Layout::Array { element, .. } = inner {
            inner = element;
        }
        if let Layout::Struct { .. } = inner {
            glsl += &format!("#include <{}>\n", include_path(inner));
        }
    }
    glsl += &format!("struct {name} {{\n");
    glsl.extend(fields.iter().map(|field| format!("    {} {};\n", field.layout, field.name)));
    glsl += "};\n";
    glsl += &T::constants();
    if layout.size().is_multiple_of(TEXEL_BYTES) {
        glsl += &fetch_functions(&layout);
        glsl += &words_function(&layout);
        glsl.extend(texels_function(&layout));
    }
    glsl + "#endif\n"
}

fn fetch_functions(layout: &Layout) -> String {
    let texels = layout.size() / TEXEL_BYTES;
    let mut glsl = format!("{layout} fetch_{layout}_at(usamplerBuffer table, uint first) {{\n");
    let fetch = |i| format!("    uvec4 t{i} = texelFetch(table, int(first) + {i});\n");
    glsl.extend((0..texels).map(fetch));
    glsl += &format!("    return {};\n}}\n", decode(layout, 0));
    glsl += &format!("{layout} fetch_{layout}(usamplerBuffer table, uint index) {{\n");
    glsl + &format!("    return fetch_{layout}_at(table, index * {texels}u);\n}}\n")
}

fn words_function(layout: &Layout) -> String {
    let halves: Vec<_> = scalars(layout, "value").into_iter().flat_map(encode).collect();
    let words: Vec<_> = halves.as_chunks().0.iter().map(|[low, high]| join(low, high)).collect();
    let array = format!("uint64_t[{}]", words.len());
    let body = format!("return {array}({});", words.join(", "));
    format!("{array} words_of_{layout}({layout} value) {{\n    {body}\n}}\n")
}

/// Not pack64(), which aborts lavapipe at its widest vectors.
fn join(low: &str, high: &str) -> String {
    format!("(uint64_t({low}) | uint64_t({high}) << 32)")
}

/// The type of each scalar in `value`, and an expression for it. Shared structs have no gaps.
fn scalars(layout: &Layout, value: &str) -> Vec<(Scalar, String)> {
    let elements = |element: &Layout, len| {
        (0..len).flat_map(|i| scalars(element, &format!("{value}[{i}]"))).collect()
    };
    match layout {
        Layout::Scalar(scalar) => vec![(*scalar, value.into())],
        Layout::Vector(scalar, len) => elements(&Layout::Scalar(*scalar), *len),
        Layout::Array { element, len, .. } => elements(element, len.unwrap_or(0)),
        Layout::Struct { fields, .. } => (fields.iter())
            .flat_map(|field| scalars(&field.layout, &format!("{value}.{}", field.name)))
            .collect(),
    }
}

/// An expression for each 32 bits of a scalar.
fn encode((scalar, value): (Scalar, String)) -> Vec<String> {
    match scalar {
        Scalar::Float(_) => vec![format!("floatBitsToUint({value})")],
        Scalar::Uint(64) => vec![format!("uint({value})"), format!("uint({value} >> 32)")],
        _ => vec![format!("uint({value})")],
    }
}

/// For a struct of floats alone, which can be summed without regard to its fields.
fn texels_function(layout: &Layout) -> Option<String> {
    let float = |(scalar, value)| (scalar == Scalar::Float(32)).then_some(value);
    let words: Vec<_> = scalars(layout, "value").into_iter().map(float).collect::<Option<_>>()?;
    let texels: Vec<_> = words.chunks(4).map(|four| format!("vec4({})", four.join(", "))).collect();
    let (count, texels) = (texels.len(), texels.join(", "));
    Some(format!(
        "void as_texels({layout} value, out vec4 texels[{count}]) {{ texels = vec4[]({texels}); }}\n"
    ))
}

/// An expression for the value that starts `offset` bytes into the texels `t0`, `t1`, ...
fn decode(layout: &Layout, offset: usize) -> String {
    let word = |at: usize| format!("t{}[{}]", at / TEXEL_BYTES, at % TEXEL_BYTES / 4);
    let parts: Vec<String> = match layout {
        Layout::Scalar(Scalar::Float(_)) => return format!("uintBitsToFloat({})", word(offset)),
        Layout::Scalar(Scalar::Uint(64)) => return join(&word(offset), &word(offset + 4)),
        Layout::Scalar(_) => vec![word(offset)],
        Layout::Vector(scalar, len) => (0..*len)
            .map(|i| decode(&Layout::Scalar(*scalar), offset + i * scalar.size()))
            .collect(),
        Layout::Array { element, len, stride } => {
            (0..len.unwrap_or(0)).map(|i| decode(element, offset + i * stride)).collect()
        }
        Layout::Struct { fields, .. } => {
            fields.iter().map(|field| decode(&field.layout, offset + field.offset)).collect()
        }
    };
    format!("{layout}({})", parts.join(", "))
}
