//! Spellings that several consumers' users write on purpose.

use yamlens_model::expectation::{Meaning, Otherwise};
use yamlens_readers::{Reader, Value};

use super::Scalar;

/// A spelling on which readers differ, but that a consumer's users write on purpose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idiom {
    /// Worth a hint at most.
    Customary,
    /// The consumer asks for it.
    Required,
    /// Its users write this word for a switch. Unlike a custom, that gives way to evidence that text was meant.
    Switch,
    /// It should be a string, but the consumer makes up for what its parser did.
    Tolerated,
    /// The consumer takes the text as it stands, whatever its parser would make of it.
    KeptAsWritten,
}

impl Scalar<'_> {
    pub fn idiom(&self) -> Option<Idiom> {
        let is_kept_by_field = self.expectation.is_some_and(|field| field.otherwise == Otherwise::KeptAsWritten);
        // These two refuse a lone `=` as a value, but not as a key.
        let is_python = matches!(self.context.profile().reader, Some(Reader::PyYaml | Reader::Ruamel));
        if is_kept_by_field || (is_python && self.is_key && self.text == "=") {
            return Some(Idiom::KeptAsWritten);
        }
        self.context.consumer.idiom(self)
    }

    pub fn is_kept_as_written(&self) -> bool {
        self.is_guessed() && self.idiom() == Some(Idiom::KeptAsWritten)
    }
}

/// Whether a scalar is permission bits written in octal, as everyone writes them.
pub(super) fn is_octal_mode(scalar: &Scalar<'_>) -> bool {
    scalar.expectation.is_some_and(|expectation| expectation.meaning == Meaning::FileMode) && is_octal(&scalar.text)
}

/// The same, going by its key where its field is not known.
pub(super) fn looks_like_mode(scalar: &Scalar<'_>) -> bool {
    scalar.path.last_key().to_lowercase().ends_with("mode") && is_octal(&scalar.text)
}

fn is_octal(text: &str) -> bool {
    let digits = text.strip_prefix("0o").or(text.strip_prefix('0'));
    digits.is_some_and(|digits| digits.bytes().all(|digit| matches!(digit, b'0'..=b'7')))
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
pub(super) fn text_for_its_only_reader(scalar: &Scalar<'_>) -> Option<Idiom> {
    (scalar.reading().1 == Value::Str).then_some(Idiom::Customary)
}
