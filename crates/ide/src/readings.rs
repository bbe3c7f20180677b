//! Groups the readers by what they make of a scalar.

use yamlens_model::wording::{shown_value, type_word};
use yamlens_readers::{Reader, Value};

#[derive(Clone, Debug)]
pub struct Reading {
    pub value: Value,
    pub readers: Vec<Reader>,
}

impl Reading {
    /// "boolean false", "string".
    pub fn label(&self) -> String {
        let word = type_word(&self.value);
        shown_value(&self.value).map_or(word.into(), |shown| format!("{word} {shown}"))
    }
}

/// Every reader's reading, with the readers of `first` and their readings ahead of the others.
pub fn readings(first: &[Reader], read: impl Fn(Reader) -> Value) -> Vec<Reading> {
    let mut readings: Vec<Reading> = Vec::new();
    for &reader in first.iter().chain(Reader::ALL) {
        let value = read(reader);
        match readings.iter_mut().find(|reading| reading.value.same_as(&value)) {
            Some(reading) if reading.readers.contains(&reader) => {}
            Some(reading) => reading.readers.push(reader),
            None => readings.push(Reading { value, readers: vec![reader] }),
        }
    }
    readings
}
