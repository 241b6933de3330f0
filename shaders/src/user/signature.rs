//! Tells whether a function is a stage, or was meant as one.

use super::token::Token;
use super::{Stage, statement};

pub(super) fn takes_struct_of(tokens: &[Token], name: usize, stage: Stage) -> bool {
    let found = statement::parameters(tokens, name).concat();
    let mut words = stage.parameters().iter().flat_map(|(type_, _)| type_.split(' '));
    words.any(|word| word.starts_with(char::is_uppercase) && found.contains(&word))
}

pub(super) fn has_signature(tokens: &[Token], name: usize, stage: Stage) -> bool {
    let found = statement::parameters(tokens, name);
    let fits = |(words, (expected, _)): (&Vec<&str>, &(&str, &str))| {
        // A parameter's name is optional.
        words.join(" ") == *expected
            || words.split_last().is_some_and(|(_, type_)| type_.join(" ") == *expected)
    };
    statement::unqualified(&tokens[..name]) == [stage.result_type()]
        && found.len() == stage.parameters().len()
        && found.iter().zip(stage.parameters()).all(fits)
}
