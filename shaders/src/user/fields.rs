//! Which fields of its structs each stage touches, so that the engine prepares for no others.
//!
//! It goes by the words of the code, and errs toward touching.

use std::collections::{BTreeMap, BTreeSet};

use super::token::Token;
use super::{Stage, statement};

/// Stands for every field, where a whole `Surface` is constructed.
const ALL: &str = "*";

/// Built-in functions with an `out` parameter.
const BUILT_INS_WITH_OUTPUTS: [&str; 2] = ["modf", "frexp"];

/// What a function does, with all that it calls.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Fields {
    named: BTreeSet<String>,
    set: BTreeSet<String>,
}

impl Fields {
    pub fn names(&self, field: &str) -> bool {
        self.named.contains(field)
    }

    pub fn sets(&self, field: &str) -> bool {
        self.set.contains(field) || self.set.contains(ALL)
    }
}

pub(super) fn of_stages(tokens: Vec<Token>) -> BTreeMap<Stage, Fields> {
    let statements = statement::split(tokens);
    let functions: Vec<_> = statements
        .iter()
        .filter_map(|tokens| statement::function_name(tokens).map(|name| (&tokens[..], name)))
        .collect();
    let mut with_outputs = BTreeSet::from(BUILT_INS_WITH_OUTPUTS);
    for &(tokens, name) in &functions {
        let mut words = statement::parameters(tokens, name).into_iter().flatten();
        if words.any(|word| matches!(word, "out" | "inout")) {
            with_outputs.insert(&tokens[name].text);
        }
    }
    let of_stage = |stage: Stage| {
        let mut fields = Fields::default();
        let (mut seen, mut pending) = (BTreeSet::from([stage.name()]), vec![stage.name()]);
        while let Some(function) = pending.pop() {
            for (tokens, _) in functions.iter().filter(|(tokens, name)| tokens[*name].is(function))
            {
                let called = tokens.windows(2).filter(|pair| pair[1].is("("));
                pending.extend(called.map(|pair| &*pair[0].text).filter(|name| seen.insert(name)));
                scan(tokens, &with_outputs, &mut fields);
            }
        }
        fields.set.extend(seen.contains("Surface").then(|| ALL.into()));
        (stage, fields)
    };
    Stage::ALL.into_iter().map(of_stage).collect()
}

fn scan(tokens: &[Token], with_outputs: &BTreeSet<&str>, fields: &mut Fields) {
    // For each open bracket, whether it holds the arguments of a function that may write to them.
    let mut writable = Vec::new();
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let before = &tokens[at - 1];
        match token.nesting() {
            1 => writable.push(token.is("(") && with_outputs.contains(&*before.text)),
            -1 => drop(writable.pop()),
            _ if before.is(".") && token.is_word() => {
                fields.named.insert(token.text.clone());
                if writable.contains(&true) || is_assigned(&tokens[..at], &tokens[at + 1..]) {
                    fields.set.insert(token.text.clone());
                }
            }
            _ => {}
        }
    }
}

/// Whether the field between `before` and `after`, or a component of it, is written to.
fn is_assigned(before: &[Token], mut after: &[Token]) -> bool {
    loop {
        after = match after {
            [dot, _, rest @ ..] if dot.is(".") => rest,
            [close, rest @ ..] if close.is(")") => rest,
            [open, ..] if open.is("[") => {
                let mut depth = 0;
                let end = after.iter().position(|token| {
                    depth += token.nesting();
                    depth == 0
                });
                &after[end.map_or(after.len(), |end| end + 1)..]
            }
            _ => break,
        };
    }
    let signs = |tokens: &mut dyn Iterator<Item = &Token>| -> String {
        tokens.take(2).map(|token| &*token.text).collect()
    };
    let is_path = |token: &&Token| token.is_word() || token.is(".") || token.is("(");
    let prefix = signs(&mut before.iter().rev().skip_while(is_path));
    let operator = signs(&mut after.iter());
    matches!(&*prefix, "++" | "--")
        || matches!(&*operator, "+=" | "-=" | "*=" | "/=" | "++" | "--")
        || (operator.starts_with('=') && operator != "==")
}

#[cfg(test)]
mod tests {
    use super::super::token;
    use super::*;

    fn of_surface(glsl: &str) -> Fields {
        of_stages(token::split(glsl, "test")).remove(&Stage::Surface).unwrap()
    }

    #[test]
    fn reading_is_told_from_writing() {
        let fields = of_surface(
            "void fill(out float x) { x = 1.0; }
             void unused(inout Surface m) { m.ior = 2.0; }
             void glow(inout Surface m) { m.emission[1] += 1.0; }
             void volume(VolumeState s, inout Medium m) { m.anisotropy = 0.5; }
             void surface(State s, inout Surface m) {
                 glow(m); fill(m.clearcoat); ++m.specular; (m.sheen_color).r = 1.0;
                 if (m.transmission == 1.0) m.base_color = vec3(max(m.metallic, s.time));
             }",
        );
        let set = ["base_color", "clearcoat", "emission", "sheen_color", "specular"];
        assert!(set.iter().all(|field| fields.sets(field)), "{fields:?}");
        let read = ["transmission", "metallic", "time"];
        assert!(read.iter().all(|field| fields.names(field) && !fields.sets(field)), "{fields:?}");
        assert!(!fields.names("ior") && !fields.names("anisotropy"), "{fields:?}");
    }

    #[test]
    fn a_constructor_sets_everything() {
        assert!(
            of_surface("void surface(State s, inout Surface m) { m = Surface(); }").sets("ior")
        );
    }
}
