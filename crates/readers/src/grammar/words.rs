//! The words that stand for null, the booleans and the special floats.

use crate::Value;

pub(crate) fn null(text: &str) -> Option<Value> {
    matches!(text, "" | "~" | "null" | "Null" | "NULL").then_some(Value::Null)
}

pub(crate) fn true_false(text: &str) -> Option<Value> {
    match text {
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ => None,
    }
}

/// `true`, `yes`, `on` and their opposites.
pub(crate) fn bool_word(text: &str) -> Option<Value> {
    match text {
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(Value::Bool(true)),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(Value::Bool(false)),
        _ => true_false(text),
    }
}

/// All of YAML 1.1's booleans: the words, `y` and `n`.
pub(crate) fn bool_word_or_letter(text: &str) -> Option<Value> {
    match text {
        "y" | "Y" => Some(Value::Bool(true)),
        "n" | "N" => Some(Value::Bool(false)),
        _ => bool_word(text),
    }
}

/// `null` or a boolean word, in any mix of cases.
pub(crate) fn in_any_case(text: &str) -> Option<Value> {
    let mut buffer = [0; "false".len()];
    let lower = buffer.get_mut(..text.len())?;
    lower.copy_from_slice(text.as_bytes());
    lower.make_ascii_lowercase();
    match &*lower {
        b"true" | b"yes" | b"on" => Some(Value::Bool(true)),
        b"false" | b"no" | b"off" => Some(Value::Bool(false)),
        b"null" => Some(Value::Null),
        _ => None,
    }
}

/// A boolean word in any mix of cases.
pub(crate) fn bool_in_any_case(text: &str) -> Option<Value> {
    in_any_case(text).filter(|value| *value != Value::Null)
}

pub(crate) fn infinity_or_nan(text: &str) -> Option<Value> {
    match text {
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some(Value::Float(f64::INFINITY)),
        "-.inf" | "-.Inf" | "-.INF" => Some(Value::Float(f64::NEG_INFINITY)),
        ".nan" | ".NaN" | ".NAN" => Some(Value::Float(f64::NAN)),
        _ => None,
    }
}

/// YAML 1.1 gives `=` and `<<` types that make sense only as keys; as values they cannot be loaded.
pub(crate) fn key_only(text: &str) -> Option<Value> {
    matches!(text, "=" | "<<").then_some(Value::Error)
}
