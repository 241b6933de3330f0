//! Rewrites a shader so that it can share a kernel with others.
//!
//! Every global name gets a prefix, from its declaration on. So a shader's own names hide the
//! library's, and meet neither the engine's nor another shader's. Names in capitals get it wherever
//! they are declared, since the engine's macros would reach even into a function.
//!
//! `param`s become plain globals, which the caller sets. It then calls the generated `begin`, which
//! gives the shader's own global variables their initial values afresh, or else zero.

use std::collections::{BTreeSet, HashSet};

use super::signature::{has_signature, takes_struct_of};
use super::statement::{self, Variable};
use super::token::{self, PREFIX, Problem, Token};
use super::{ParamType, Stage};

/// The names in capitals that the standard library offers.
const LIBRARY_CONSTANTS: [&str; 9] =
    ["PI", "TAU", "UV_SETS", "WORLD", "OBJECT", "LIGHT", "TANGENT", "CAMERA", "RASTER"];

/// What would bind a resource, or share memory between threads.
const STORAGE_QUALIFIERS: [&str; 7] =
    ["layout", "uniform", "buffer", "shared", "in", "out", "varying"];

/// A shader after rewriting. Its names start with [`PREFIX`] and `_`; generated ones, with
/// [`PREFIX`] and a letter.
pub(super) struct Isolated<'a> {
    pub(super) code: String,
    pub(super) stages: Vec<Stage>,
    pub(super) params: Vec<Declaration<'a>>,
    pub(super) warnings: Vec<String>,
}

/// A `param`. Unless it is an image, the code has a constant `{PREFIX}default_{name}`.
pub(super) struct Declaration<'a> {
    pub(super) name: String,
    pub(super) type_: ParamType,
    /// Its `;`, after which the comment stands.
    pub(super) end: Token<'a>,
}

#[derive(Default)]
struct Rewriter<'a> {
    /// Functions and structs.
    callables: HashSet<String>,
    /// These leave a call of a built-in function alone, so `step` can be both.
    variables: HashSet<String>,
    code: Vec<Token<'a>>,
    initializers: Vec<Token<'a>>,
    params: Vec<Declaration<'a>>,
    stages: BTreeSet<Stage>,
    near_misses: Vec<NearMiss<'a>>,
}

/// A function with a stage's name and another signature.
struct NearMiss<'a> {
    stage: Stage,
    name: Token<'a>,
    /// It takes one of the stage's structs, so it is hardly a helper that shares the name.
    is_meant_as_stage: bool,
}

pub(super) fn isolate(tokens: Vec<Token>) -> Result<Isolated, Problem> {
    token::check_brackets(&tokens)?;
    let mut rewriter = Rewriter::default();
    for statement in statement::split(tokens) {
        rewriter.statement(&statement)?;
    }
    let Rewriter { code, initializers, params, stages, near_misses, .. } = rewriter;
    let mut warnings = Vec::new();
    for NearMiss { stage, name, is_meant_as_stage } in near_misses {
        if stages.contains(&stage) {
            continue;
        }
        let rule = format!("the {stage} stage must be `{}`", stage.signature());
        if is_meant_as_stage || stages.is_empty() {
            return Err(name.problem(rule));
        }
        warnings.push(name.problem(format!("this is an ordinary function; {rule}")).warning());
    }
    let code =
        format!("{}void {PREFIX}begin() {{{}}}\n", token::join(&code), token::join(&initializers));
    Ok(Isolated { code, stages: stages.into_iter().collect(), params, warnings })
}

impl<'a> Rewriter<'a> {
    fn statement(&mut self, tokens: &[Token<'a>]) -> Result<(), Problem<'a>> {
        let (first, last) = (&tokens[0], &tokens[tokens.len() - 1]);
        if STORAGE_QUALIFIERS.contains(&&*first.text) {
            return Err(
                first.problem(format!("a shader cannot use `{}`; declare a `param`", first.text))
            );
        }
        if first.is("param") {
            self.param(tokens)
        } else if let Some(name) = statement::function_name(tokens) {
            self.function(tokens, name)
        } else if last.is(";") {
            self.declaration(tokens)
        } else {
            Err(first.problem("this declaration must end with `;`"))
        }
    }

    fn param(&mut self, tokens: &[Token<'a>]) -> Result<(), Problem<'a>> {
        let malformed =
            || tokens[0].problem("expected `param TYPE NAME = DEFAULT;`, one at a time");
        let [keyword, type_word, name, initializer @ .., end] = tokens else {
            return Err(malformed());
        };
        let is_whole = end.is(";")
            && !initializer.iter().any(|token| token.is("param") || token.is("{"))
            && initializer.first().is_none_or(|token| token.is("="));
        if !is_whole || !matches!(statement::variables(tokens)[..], [Variable { name: 2, .. }]) {
            return Err(malformed());
        }
        let type_ = ParamType::ALL
            .into_iter()
            .find(|type_| type_word.is(type_.name()))
            .ok_or_else(|| {
                let types = ParamType::ALL.map(ParamType::name).join(", ");
                type_word.problem(format!(
                    "a param cannot be a {}; its types are {types}",
                    type_word.text
                ))
            })?;
        if self.params.iter().any(|param| name.is(&param.name)) {
            return Err(name.problem(format!("there is already a param {}", name.text)));
        }

        check_distinct(name, &self.callables)?;

        let (glsl, name) = (type_.glsl(), name.text.clone());
        if type_ != ParamType::Image {
            self.code.push(keyword.replaced(format!("const {glsl} {PREFIX}default_{name} ")));
            match initializer {
                [] => self.code.push(end.replaced(format!("= {glsl}(0)"))),
                given => self.code.extend(self.renamed(given)),
            }
            self.code.push(end.clone());
        } else if let Some(equals) = initializer.first() {
            return Err(
                equals.problem("an image has no default: the scene sets it, or it is white")
            );
        }
        self.code.push(end.replaced(format!("{glsl} {PREFIX}_{name};")));
        self.variables.insert(name.clone());
        self.params.push(Declaration { name, type_, end: end.clone() });
        Ok(())
    }

    fn function(&mut self, tokens: &[Token<'a>], name: usize) -> Result<(), Problem<'a>> {
        check_distinct(&tokens[name], &self.variables)?;
        let stage = Stage::ALL.into_iter().find(|stage| tokens[name].is(stage.name()));
        self.callables.insert(tokens[name].text.clone());
        let renamed = self.renamed(tokens);
        if let Some(stage) = stage.filter(|_| tokens[tokens.len() - 1].is("}")) {
            if has_signature(&renamed, name, stage) {
                self.stages.insert(stage);
            } else {
                let is_meant_as_stage = takes_struct_of(&renamed, name, stage);
                let name = tokens[name].clone();
                self.near_misses.push(NearMiss { stage, name, is_meant_as_stage });
            }
        }
        self.code.extend(renamed);
        Ok(())
    }

    /// A struct, constants or variables.
    fn declaration(&mut self, tokens: &[Token<'a>]) -> Result<(), Problem<'a>> {
        if tokens[0].is("precision") {
            return Ok(());
        }
        if let Some(param) = tokens.iter().find(|token| token.is("param")) {
            return Err(
                param.problem("`param` must start a declaration; is a `;` missing before it?")
            );
        }
        let variables = statement::variables(tokens);
        for variable in &variables {
            check_distinct(&tokens[variable.name], &self.callables)?;
        }
        self.callables.extend(statement::struct_name(tokens).map(|at| tokens[at].text.clone()));
        self.variables.extend(variables.iter().map(|variable| tokens[variable.name].text.clone()));
        let mut tokens = self.renamed(tokens);
        if !tokens.iter().any(|token| token.is("const")) {
            self.defer_initializers(&mut tokens, &variables)?;
        }
        self.code.extend(tokens);
        Ok(())
    }

    /// GLSL runs global initializers once, at the start of the kernel, before any `param` is set.
    fn defer_initializers(
        &mut self,
        tokens: &mut Vec<Token<'a>>,
        variables: &[Variable],
    ) -> Result<(), Problem<'a>> {
        let start = self.initializers.len();
        for Variable { name, initializer } in variables.iter().rev() {
            let Some(range) = initializer.clone() else {
                let assignment = zero_out(tokens, variables[0].name, *name);
                self.initializers.splice(start..start, assignment);
                continue;
            };
            let (name, declared) = (tokens[*name].clone(), &tokens[..range.start]);
            if is_unsized(declared) || tokens[range.start + 1].is("{") {
                // These cannot be split into a declaration and an assignment.
                let mut value = tokens[range].iter();
                if let Some(own) = value.find(|token| self.is_param(token)) {
                    return Err(
                        own.problem("this list cannot use a param; fill it inside a function")
                    );
                }
                continue;
            }
            let end = name.replaced(";");
            let assignment =
                [name.replaced(&name.text)].into_iter().chain(tokens.drain(range)).chain([end]);
            self.initializers.splice(start..start, assignment);
        }
        Ok(())
    }

    fn is_param(&self, token: &Token) -> bool {
        let own_name = token.text.strip_prefix(PREFIX).and_then(|rest| rest.strip_prefix('_'));
        self.params.iter().any(|param| Some(&*param.name) == own_name)
    }

    fn renamed(&self, tokens: &[Token<'a>]) -> Vec<Token<'a>> {
        let members = statement::members(tokens);
        let mut renamed = tokens.to_vec();
        for (at, token) in renamed.iter_mut().enumerate().filter(|(_, token)| token.is_word()) {
            let is_member = members[at] || (at > 0 && tokens[at - 1].is("."));
            if let Some(text) = self.new_name(tokens, at, is_member) {
                token.text = text;
            }
        }
        renamed
    }

    fn new_name(&self, tokens: &[Token], at: usize, is_member: bool) -> Option<String> {
        let word = &*tokens[at].text;
        let own = || Some(format!("{PREFIX}_{word}"));
        if !word.contains(|c: char| c.is_ascii_lowercase()) && !LIBRARY_CONSTANTS.contains(&word) {
            return own();
        }
        if is_member {
            return None;
        }
        let is_called = tokens.get(at + 1).is_some_and(|next| next.is("("));
        let alias =
            [ParamType::Color, ParamType::Image].into_iter().find(|type_| type_.name() == word);
        match alias {
            _ if is_called && self.callables.contains(word) => own(),
            Some(type_) if statement::is_used_as_type(tokens, at) => Some(type_.glsl().into()),
            _ if !is_called && (self.variables.contains(word) || self.callables.contains(word)) => {
                own()
            }
            _ => None,
        }
    }
}

/// `others` are the names of the other kind.
fn check_distinct<'a>(name: &Token<'a>, others: &HashSet<String>) -> Result<(), Problem<'a>> {
    if !others.contains(&name.text) {
        return Ok(());
    }
    Err(name.problem(format!(
        "{} names both a function or struct and a param or variable; rename the latter",
        name.text
    )))
}

fn is_unsized(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| pair[0].is("[") && pair[1].is("]"))
}

/// Declares a twin of the variable at `name`, and returns the assignment that copies it. Only the
/// initializer of `GL_EXT_null_initializer` makes a zero of any type.
fn zero_out<'a>(tokens: &mut Vec<Token<'a>>, type_end: usize, name: usize) -> Vec<Token<'a>> {
    let end = statement::declarator_end(tokens, name);
    let (variable, sizes) = (tokens[name].clone(), tokens[name + 1..end].to_vec());
    if is_unsized(&tokens[..type_end]) || is_unsized(&sizes) {
        return Vec::new();
    }
    let zero = variable.text.replace(PREFIX, &format!("{PREFIX}zero"));
    let twin = [variable.replaced(format!(", {zero}"))].into_iter().chain(sizes);
    tokens.splice(end..end, twin.chain([variable.replaced("= {}")]));
    vec![variable.replaced(format!("{} = {zero};", variable.text))]
}
