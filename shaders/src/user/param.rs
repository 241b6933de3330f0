//! A shader's parameters, and their values.

use std::fmt;

use crate::shared::ImageRecord;

/// A value that can change without a recompile: `param float scale = 1.0; // [0, 8] Help`.
///
/// It displays as that declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Its name in the shader.
    pub name: String,
    /// Its type.
    pub type_: ParamType,
    /// Zero if the declaration gives none. An image has none, and is white until it is set.
    pub default: Option<Value>,
    /// The useful values, for a slider. Others are allowed.
    pub range: Option<[f64; 2]>,
    /// The rest of its comment.
    pub help: String,
}

/// The type of a [`Param`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named as in GLSL")]
pub enum ParamType {
    Float,
    Int,
    Bool,
    Vec2,
    Vec3,
    Vec4,
    Color,
    Image,
}

/// A value for a [`Param`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// For a `bool`.
    Bool(bool),
    /// For a `float` or an `int`, or for every component of a vector or `color`.
    Number(f64),
    /// For a vector or `color` of this many components.
    Vector(Vec<f32>),
    /// For an `image`.
    Image(ImageRecord),
}

/// Why values do not fit a shader.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say what each variant and field means")]
pub enum ParamError {
    #[error("{shader} has no parameter {name:?}; {hint}")]
    Unknown { shader: String, name: String, hint: String },
    #[error("{shader}: parameter {name} takes {expected}, not {value}")]
    WrongType { shader: String, name: String, expected: &'static str, value: String },
    #[error("{shader}: the scene has too many {what}; at most {limit} fit")]
    TooMany { shader: String, what: &'static str, limit: usize },
}

impl ParamType {
    pub(super) const ALL: [Self; 8] = [
        Self::Float,
        Self::Int,
        Self::Bool,
        Self::Vec2,
        Self::Vec3,
        Self::Vec4,
        Self::Color,
        Self::Image,
    ];

    /// As a shader writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Float => "float",
            Self::Int => "int",
            Self::Bool => "bool",
            Self::Vec2 => "vec2",
            Self::Vec3 => "vec3",
            Self::Vec4 => "vec4",
            Self::Color => "color",
            Self::Image => "image",
        }
    }

    /// As a kernel writes it.
    pub(super) fn glsl(self) -> &'static str {
        match self {
            Self::Color => "vec3",
            Self::Image => "ImageRecord",
            plain => plain.name(),
        }
    }

    /// How many 32-bit words a value takes.
    pub(super) fn words(self) -> usize {
        match self {
            Self::Float | Self::Int | Self::Bool => 1,
            Self::Vec2 => 2,
            Self::Vec3 | Self::Color => 3,
            Self::Vec4 | Self::Image => 4,
        }
    }

    /// What a value for it is, in words.
    pub fn expected(self) -> &'static str {
        match self {
            Self::Float => "a finite number",
            Self::Int => "a whole number of 32 bits",
            Self::Bool => "true or false",
            Self::Vec2 => "two finite numbers, or one for both",
            Self::Vec3 | Self::Color => "three finite numbers, or one for all",
            Self::Vec4 => "four finite numbers, or one for all",
            Self::Image => "an image",
        }
    }

    /// `None` if the value does not fit.
    pub(super) fn encode(self, value: &Value) -> Option<Vec<u32>> {
        let floats = |values: &[f32]| {
            let fits = values.len() == self.words() && values.iter().all(|x| x.is_finite());
            fits.then(|| values.iter().map(|x| x.to_bits()).collect())
        };
        match (self, value) {
            (Self::Bool, &Value::Bool(on)) => Some(vec![on.into()]),
            (Self::Int, &Value::Number(x)) => {
                (f64::from(x as i32) == x).then(|| vec![(x as i32).cast_unsigned()])
            }
            (Self::Image, Value::Image(image)) => {
                Some(bytemuck::cast::<_, [u32; 4]>(*image).into())
            }
            (Self::Bool | Self::Int | Self::Image, _) => None,
            (_, &Value::Number(x)) => floats(&vec![x as f32; self.words()]),
            (_, Value::Vector(components)) => floats(components),
            (_, Value::Bool(_) | Value::Image(_)) => None,
        }
    }

    /// GLSL for the value that [`Self::encode`] stored, given GLSL for each of its words.
    pub(super) fn decode(self, words: &[String]) -> String {
        match self {
            Self::Bool => format!("{} != 0u", words[0]),
            Self::Int => format!("int({})", words[0]),
            Self::Float => format!("uintBitsToFloat({})", words[0]),
            Self::Image => format!(
                "ImageRecord(uint64_t({}) | uint64_t({}) << 32, {}, {})",
                words[0], words[1], words[2], words[3]
            ),
            _ => format!("uintBitsToFloat(uvec{}({}))", words.len(), words.join(", ")),
        }
    }
}

impl Param {
    /// Checks that a value fits. The message names the `shader`.
    ///
    /// # Errors
    /// If it is of another type, or not finite.
    pub fn check(&self, shader: &str, value: &Value) -> Result<(), ParamError> {
        self.encode(shader, value).map(drop)
    }

    pub(super) fn encode(&self, shader: &str, value: &Value) -> Result<Vec<u32>, ParamError> {
        self.type_.encode(value).ok_or_else(|| ParamError::WrongType {
            shader: shader.into(),
            name: self.name.clone(),
            expected: self.type_.expected(),
            value: value.to_string(),
        })
    }
}

/// Reads the range and help text from the line of a declaration.
pub(super) fn parse_comment(line: &str) -> (Option<[f64; 2]>, String) {
    let comment =
        line.split_once("//").map_or("", |(_, comment)| comment.trim_start_matches('/')).trim();
    let with_range = || {
        let (range, help) = comment.strip_prefix('[')?.split_once(']')?;
        let (low, high) = range.split_once(',')?;
        let [low, high]: [f64; 2] = [low.trim().parse().ok()?, high.trim().parse().ok()?];
        (low <= high && (high - low).is_finite()).then(|| (Some([low, high]), help.trim().into()))
    };
    with_range().unwrap_or_else(|| (None, comment.into()))
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(on) => write!(f, "{on}"),
            Self::Number(x) => write!(f, "{x}"),
            Self::Vector(components) => write!(f, "{components:?}"),
            Self::Image(_) => write!(f, "an image"),
        }
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let type_ = self.type_.name();
        write!(f, "param {type_} {}", self.name)?;
        match &self.default {
            Some(Value::Vector(components)) => {
                let components: Vec<_> = components.iter().map(f32::to_string).collect();
                write!(f, " = {type_}({});", components.join(", "))?;
            }
            Some(value) => write!(f, " = {value};")?,
            None => write!(f, ";")?,
        }
        let range = self.range.map(|[low, high]| format!("[{low}, {high}] ")).unwrap_or_default();
        match (range + &self.help).trim_end() {
            "" => Ok(()),
            comment => write!(f, " // {comment}"),
        }
    }
}
