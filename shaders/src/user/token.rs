//! Preprocessed GLSL as words and signs that know where they came from.

use std::fmt;

/// Marks where a shader's prefix goes. It cannot occur in preprocessed text.
pub(super) const PREFIX: &str = "\u{1}";

/// A word, a number or a single sign.
#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: String,
    /// Signs with no space between them may be one operator.
    follows_space: bool,
    pub(super) file: &'a str,
    pub(super) line: usize,
}

/// A mistake of the user's. It displays as the compiler's messages do.
pub(super) struct Problem<'a> {
    at: Token<'a>,
    message: String,
}

impl<'a> Token<'a> {
    pub(super) fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub(super) fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            || self.text.starts_with(PREFIX)
    }

    /// How many brackets it opens: 1, 0 or -1.
    pub(super) fn nesting(&self) -> i32 {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// Other text at the same place.
    pub(super) fn replaced(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), follows_space: true, ..*self }
    }

    pub(super) fn problem(&self, message: impl Into<String>) -> Problem<'a> {
        Problem { at: self.clone(), message: message.into() }
    }
}

impl Problem<'_> {
    /// As the message of something that does not stop the shader.
    pub(super) fn warning(&self) -> String {
        format!("{}:{}: {}", self.at.file, self.at.line, self.message)
    }
}

impl fmt::Display for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: error: {}", self.at.file, self.at.line, self.message.replace(PREFIX, ""))
    }
}

/// Splits the preprocessor's output, which starts in `file`. Directives are dropped.
pub(super) fn split<'a>(glsl: &'a str, mut file: &'a str) -> Vec<Token<'a>> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    for text in glsl.lines() {
        if let Some(place) = text.trim().strip_prefix("#line ") {
            let (number, name) = place.split_once(' ').unwrap_or((place, ""));
            line = number.parse().unwrap_or(line);
            file = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).unwrap_or(file);
            continue;
        }
        if !text.trim_start().starts_with('#') {
            for mut rest in text.split_whitespace() {
                let mut follows_space = true;
                while !rest.is_empty() {
                    let (text, after) = rest.split_at(token_len(rest));
                    tokens.push(Token { text: text.into(), follows_space, file, line });
                    (rest, follows_space) = (after, false);
                }
            }
        }
        line += 1;
    }
    tokens
}

fn token_len(text: &str) -> usize {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let ends = |c: char| !(c.is_ascii_alphanumeric() || c == '_' || (is_number && c == '.'));
    match text.find(ends) {
        Some(0) => text.ceil_char_boundary(1),
        end => end.unwrap_or(text.len()),
    }
}

/// GLSL again, with a `#line` wherever the compiler would lose the user's place.
pub(super) fn join(tokens: &[Token]) -> String {
    let (mut glsl, mut place) = (String::new(), ("", 0));
    for token in tokens {
        if (token.file, token.line) == (place.0, place.1 + 1) {
            glsl.push('\n');
        } else if (token.file, token.line) != place {
            glsl += &format!("\n#line {} \"{}\"\n", token.line, token.file);
        } else if token.follows_space {
            glsl.push(' ');
        }
        glsl += &token.text;
        place = (token.file, token.line);
    }
    glsl + "\n"
}

/// The compiler would blame whatever follows the shader for a bracket that is left open.
pub(super) fn check_brackets<'a>(tokens: &[Token<'a>]) -> Result<(), Problem<'a>> {
    let mut open: Vec<&Token> = Vec::new();
    let unclosed =
        |bracket: &Token<'a>| bracket.problem(format!("this {} is never closed", bracket.text));
    for token in tokens {
        if token.nesting() > 0 {
            open.push(token);
        } else if token.nesting() < 0 {
            match open.pop().map(|opening| (opening, &*opening.text, &*token.text)) {
                Some((_, "(", ")") | (_, "[", "]") | (_, "{", "}")) => {}
                Some((opening, "(" | "[", _)) => return Err(unclosed(opening)),
                _ => return Err(token.problem(format!("this {} closes nothing", token.text))),
            }
        }
    }
    open.pop().map_or(Ok(()), |bracket| Err(unclosed(bracket)))
}
