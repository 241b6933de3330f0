//! As much of GLSL's grammar as it takes to see what a shader declares globally. Anything else,
//! mistakes included, is left to the compiler.

use std::ops::Range;

use super::token::Token;

/// Words that may stand before a type without changing it.
pub(super) const QUALIFIERS: [&str; 6] = ["const", "in", "precise", "highp", "mediump", "lowp"];

/// One variable of a declaration, as positions in its tokens.
pub(super) struct Variable {
    pub(super) name: usize,
    /// From the `=` to just before the next `,` or `;`.
    pub(super) initializer: Option<Range<usize>>,
}

/// The global declarations and function definitions, one after the other.
pub(super) fn split(tokens: Vec<Token>) -> Vec<Vec<Token>> {
    let (mut statements, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        depth += token.nesting();
        let (ends, closes) = (token.is(";"), token.is("}"));
        current.push(token);
        if depth <= 0 && (ends || (closes && function_name(&current).is_some())) {
            statements.push(std::mem::take(&mut current));
            depth = 0;
        }
    }
    statements.extend((!current.is_empty()).then_some(current));
    statements
}

/// The tokens outside all brackets, and the outermost brackets themselves.
fn outermost<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = (usize, &'t Token<'a>)> {
    let mut depth = 0;
    tokens.iter().enumerate().filter(move |(_, token)| {
        let before = depth;
        depth += token.nesting();
        before == 0 || depth == 0
    })
}

/// Where the name is, if the statement declares or defines a function.
pub(super) fn function_name(tokens: &[Token]) -> Option<usize> {
    let (at, first) =
        outermost(tokens).find(|(_, token)| matches!(&*token.text, "(" | "=" | "{"))?;
    (first.is("(") && at >= 2 && tokens[at - 1].is_word()).then(|| at - 1)
}

/// The words of each parameter of the function whose name is at `name`, without [`QUALIFIERS`].
pub(super) fn parameters<'t>(tokens: &'t [Token], name: usize) -> Vec<Vec<&'t str>> {
    let list = tokens[name + 2..].split(|token| token.is(")")).next().unwrap_or_default();
    list.split(|token| token.is(",")).map(unqualified).collect()
}

pub(super) fn unqualified<'t>(tokens: &'t [Token]) -> Vec<&'t str> {
    tokens.iter().map(|token| &*token.text).filter(|word| !QUALIFIERS.contains(word)).collect()
}

/// Where the name is, if the statement defines a struct.
pub(super) fn struct_name(tokens: &[Token]) -> Option<usize> {
    let (at, _) = outermost(tokens).find(|(_, token)| token.is("struct"))?;
    tokens.get(at + 1)?.is_word().then_some(at + 1)
}

/// The variables of a statement that is not a function.
pub(super) fn variables(tokens: &[Token]) -> Vec<Variable> {
    let mut variables: Vec<Variable> = Vec::new();
    let mut equals = None;
    for (at, token) in outermost(tokens) {
        if token.is(",") || token.is(";") {
            if let (Some(start), Some(last)) = (equals.take(), variables.last_mut()) {
                last.initializer = Some(start..at);
            }
        } else if token.is("=") {
            equals = equals.or(Some(at));
        } else if equals.is_none() && is_declarator(tokens, at) {
            variables.push(Variable { name: at, initializer: None });
        }
    }
    variables
}

/// Where the `,` or `;` is that ends the variable whose name is at `name`.
pub(super) fn declarator_end(tokens: &[Token], name: usize) -> usize {
    let end = outermost(&tokens[name..]).find(|(_, token)| token.is(",") || token.is(";"));
    end.map_or(tokens.len(), |(at, _)| name + at)
}

/// For each token, whether it names a member in the body of a struct.
pub(super) fn members(tokens: &[Token]) -> Vec<bool> {
    let (mut open_brackets, mut after_struct) = (Vec::new(), false);
    let marks = tokens.iter().enumerate().map(|(at, token)| {
        match token.nesting() {
            1 => open_brackets.push(std::mem::take(&mut after_struct)),
            -1 => drop(open_brackets.pop()),
            _ => after_struct |= token.is("struct"),
        }
        open_brackets.last() == Some(&true) && is_declarator(tokens, at)
    });
    marks.collect()
}

/// Whether a word stands between a type (or a comma) and the end of a name's declaration.
fn is_declarator(tokens: &[Token], at: usize) -> bool {
    let Some([before, word, after]) = tokens.get(at.saturating_sub(1)..at + 2) else {
        return false;
    };
    let follows_type = matches!(&*before.text, "]" | "}" | ",")
        || (before.is_word() && !QUALIFIERS.contains(&&*before.text) && !before.is("param"));
    word.is_word() && follows_type && matches!(&*after.text, "=" | "," | ";" | "[")
}

/// Whether the word at `at` is used as a type: before a name, or as a constructor.
pub(super) fn is_used_as_type(tokens: &[Token], at: usize) -> bool {
    let rest = &tokens[at + 1..];
    let next = outermost(rest).find(|(_, token)| !token.is("[") && !token.is("]"));
    next.is_some_and(|(_, token)| token.is_word() || token.is("("))
}
