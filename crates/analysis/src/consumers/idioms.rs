//! Spellings that several consumers' users write on purpose.

use yamlens_readers::{Reader, Value};

use super::Scalar;
use crate::model::expectation::Meaning;

/// A spelling on which readers differ, but that a consumer's users write on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Idiom {
    /// Worth a hint at most.
    Customary,
    /// The consumer asks for it.
    Required,
}

/// Whether a scalar is permission bits written in octal, as everyone writes them.
pub(super) fn is_octal_mode(scalar: &Scalar<'_>) -> bool {
    let is_mode = scalar.expectation.is_some_and(|expectation| expectation.meaning == Meaning::FileMode);
    let digits = scalar.text.strip_prefix("0o").or(scalar.text.strip_prefix('0'));
    is_mode && digits.is_some_and(|digits| digits.bytes().all(|digit| matches!(digit, b'0'..=b'7')))
}

/// Whether a scalar is one of YAML 1.1's words for a boolean, in a field that takes a boolean.
pub(super) fn is_boolean_word_in_place(scalar: &Scalar<'_>) -> bool {
    scalar.expectation.is_some_and(|expectation| expectation.is_boolean())
        && matches!(Reader::Yaml11.read(&scalar.text), Value::Bool(_))
}

pub(super) fn is_timestamp(scalar: &Scalar<'_>) -> bool {
    Reader::Yaml11.read(&scalar.text) == Value::Timestamp
}

/// For a format that only its own tool reads: text that this tool takes for text is right, whatever others would do.
pub(super) fn is_text_for_its_only_reader(scalar: &Scalar<'_>) -> Option<Idiom> {
    (scalar.reading().1 == Value::Str).then_some(Idiom::Customary)
}
