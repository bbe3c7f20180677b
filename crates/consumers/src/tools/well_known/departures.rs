//! Where a well-known tool does not leave a scalar to its parser, or makes up for what the parser did.

use yamlens_readers::Value;

use super::label_actions;
use crate::{Idiom, Scalar};

fn value(scalar: &Scalar<'_>) -> Value {
    scalar.reading().1
}

/// The tool loads every scalar as text, or decodes it straight into a field that keeps the text.
pub(super) fn keeps_all(_scalar: &Scalar<'_>) -> Option<Idiom> {
    Some(Idiom::KeptAsWritten)
}

/// conda-build takes the patterns for numbers out of its loader, so that versions survive.
pub(super) fn keeps_numbers(scalar: &Scalar<'_>) -> Option<Idiom> {
    value(scalar).as_f64().map(|_| Idiom::KeptAsWritten)
}

/// `:day` is meant to be a symbol. `:8080` is not.
pub(super) fn ruby(scalar: &Scalar<'_>) -> Option<Idiom> {
    let is_name = !scalar.text.trim_start_matches(':').starts_with(|c: char| c.is_ascii_digit());
    (value(scalar) == Value::Symbol && is_name).then_some(Idiom::Required)
}

/// It loads with SafeYAML, which makes no symbols.
pub(super) fn jekyll(scalar: &Scalar<'_>) -> Option<Idiom> {
    (value(scalar) == Value::Symbol).then_some(Idiom::KeptAsWritten)
}

/// Its scanner leaves keys, fractions, times, and `yes`, `no`, `on` and `off` as text.
pub(super) fn travis(scalar: &Scalar<'_>) -> Option<Idiom> {
    let is_kept = match value(scalar) {
        Value::Float(_) | Value::Symbol => true,
        Value::Timestamp => scalar.text.contains(':'),
        _ => scalar.is_key || matches!(&*scalar.text, "yes" | "no" | "on" | "off"),
    };
    is_kept.then_some(Idiom::KeptAsWritten)
}

/// Its resolver has no timestamps, and it takes the log level `false` for `OFF`.
pub(super) fn spring(scalar: &Scalar<'_>) -> Option<Idiom> {
    match value(scalar) {
        Value::Timestamp => Some(Idiom::KeptAsWritten),
        Value::Bool(false) if !scalar.is_key => {
            let mut words = scalar.path.keys().flat_map(|key| key.split('.'));
            (words.next() == Some("logging") && words.next() == Some("level")).then_some(Idiom::Tolerated)
        }
        _ => None,
    }
}

/// A scene turns a boolean back into the state `on` or `off`. A trigger or a condition does not.
pub(super) fn home_assistant(scalar: &Scalar<'_>) -> Option<Idiom> {
    let is_in_scene =
        scalar.path.matches("**/entities/*/state") && scalar.path.0[scalar.path.0.len() - 2].key.is_some();
    (is_in_scene && !scalar.is_key && matches!(value(scalar), Value::Bool(_))).then_some(Idiom::Tolerated)
}

/// Its states are booleans, and its manual writes them as `ON` and `OFF`.
pub(super) fn esphome(scalar: &Scalar<'_>) -> Option<Idiom> {
    let is_state = !scalar.is_key && scalar.path.last_key().ends_with("state");
    (is_state && matches!(value(scalar), Value::Bool(_))).then_some(Idiom::Customary)
}

/// The service's parser is not published. It keeps most scalars as text, but users report `3.10` arriving as `3.1`.
pub(super) fn azure(scalar: &Scalar<'_>) -> Option<Idiom> {
    let loses_digit = scalar.text.contains('.') && scalar.text.ends_with('0') && !scalar.text.ends_with(".0");
    let is_at_risk = loses_digit && matches!(value(scalar), Value::Float(_));
    (!is_at_risk).then_some(Idiom::Tolerated)
}

/// It depends on the action that reads the list.
pub(super) fn labels(scalar: &Scalar<'_>) -> Option<Idiom> {
    label_actions::keep_text(*scalar.file).then_some(Idiom::KeptAsWritten)
}
