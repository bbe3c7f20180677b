//! Groups the readers by what they make of a scalar.

use yamlens_model::wording::{shown_value, type_word};
use yamlens_readers::{Reader, Value};

#[derive(Clone, Debug)]
pub struct Outcome {
    pub value: Value,
    pub readers: Vec<Reader>,
}

impl Outcome {
    /// "boolean false", "string".
    pub fn label(&self) -> String {
        let word = type_word(&self.value);
        shown_value(&self.value).map_or(word.into(), |shown| format!("{word} {shown}"))
    }
}

/// Every reader's outcome, with the readers of `first` and their outcomes ahead of the others.
pub fn outcomes(first: &[Reader], read: impl Fn(Reader) -> Value) -> Vec<Outcome> {
    let mut outcomes: Vec<Outcome> = Vec::new();
    for &reader in first.iter().chain(Reader::ALL) {
        let value = read(reader);
        match outcomes.iter_mut().find(|outcome| outcome.value.same_as(&value)) {
            Some(outcome) if outcome.readers.contains(&reader) => {}
            Some(outcome) => outcome.readers.push(reader),
            None => outcomes.push(Outcome { value, readers: vec![reader] }),
        }
    }
    outcomes
}
