//! `Value`: the type and value that a reader makes of a scalar.

use crate::Integer;

/// The outcome of reading one scalar.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Text. Also the bytes behind a `!!binary` tag.
    Str,
    Int(Integer),
    Float(f64),
    /// A number in a host that has one number type. Whole numbers that such a host keeps exact
    /// beyond 2^53 are [`Value::Int`].
    Number(f64),
    Bool(bool),
    Null,
    Timestamp,
    /// A Ruby symbol.
    Symbol,
    /// The reader refuses the document.
    Error,
}

impl Value {
    /// One of `str int float number bool null timestamp symbol error`.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Str => "str",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Number(_) => "number",
            Self::Bool(_) => "bool",
            Self::Null => "null",
            Self::Timestamp => "timestamp",
            Self::Symbol => "symbol",
            Self::Error => "error",
        }
    }

    /// The value as text, given the scalar it was read from. Numbers are decimal; whatever has no
    /// spelling of its own is the scalar.
    pub fn text(&self, scalar: &str) -> String {
        match self {
            Self::Int(integer) => integer.to_string(),
            Self::Float(float) | Self::Number(float) => float_text(*float),
            Self::Bool(truth) => truth.to_string(),
            Self::Null => "null".to_owned(),
            Self::Str | Self::Timestamp | Self::Symbol | Self::Error => scalar.to_owned(),
        }
    }

    /// The nearest double, for any kind of number.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(integer) => Some(integer.to_f64()),
            Self::Float(float) | Self::Number(float) => Some(*float),
            _ => None,
        }
    }

    /// Whether a user would see the same outcome: numbers compare by value, and NaN equals NaN.
    pub fn same_as(&self, other: &Value) -> bool {
        match (self, other) {
            (Self::Float(a) | Self::Number(a), Self::Float(b) | Self::Number(b)) => a == b || a.is_nan() && b.is_nan(),
            (Self::Int(integer), Self::Float(float) | Self::Number(float))
            | (Self::Float(float) | Self::Number(float), Self::Int(integer)) => {
                integer.to_f64() == *float && (integer.fits_double() || integer.to_string() == float.to_string())
            }
            _ => self == other,
        }
    }

    /// This value in a host that has one number type, but does not round whole numbers.
    pub(crate) fn into_exact_number(self) -> Value {
        match self {
            Self::Int(integer) if integer.fits_double() => Self::Number(integer.to_f64()),
            Self::Float(float) => Self::Number(float),
            other => other,
        }
    }

    /// This value in a host whose only number is the double.
    pub(crate) fn into_double(self) -> Value {
        self.as_f64().map_or(self, Self::Number)
    }
}

fn float_text(float: f64) -> String {
    if float.is_nan() {
        "nan".to_owned()
    } else if float == 0.0 || float.is_infinite() || (1e-7..1e21).contains(&float.abs()) {
        float.to_string()
    } else if float.abs() < 1.0 {
        format!("{float:e}")
    } else {
        format!("{float:e}").replace('e', "e+")
    }
}
