//! Quotes and spells scalars so that every reader takes them as they are meant.

use yamlens_readers::{Reader, Value};

/// JSON's strings are also YAML's.
pub fn double_quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The spelling of a number or boolean that every reader agrees on, if it has one.
pub fn portable_spelling(value: &Value) -> Option<String> {
    let text = match value {
        Value::Bool(_) | Value::Int(_) => value.text(""),
        _ => value.as_f64().filter(|number| number.abs() < 1e18)?.to_string(),
    };
    let agreed = [Reader::Yaml11, Reader::Yaml12].iter().all(|reader| reader.read(&text).same_as(value));
    (agreed && text.len() <= 24).then_some(text)
}

/// Whether a text written without quotes is one plain scalar.
pub fn can_stand_bare(text: &str, in_flow: bool) -> bool {
    let mut chars = text.chars();
    let opens_well = match chars.next() {
        Some('-' | '?' | ':') => chars.next().is_some_and(|next| next != ' '),
        Some(first) => !",[]{}#&*!|>'\"%@` ".contains(first),
        None => true,
    };
    let breaks_off =
        text.contains(": ") || text.contains(" #") || text.ends_with([' ', ':']) || text.contains(char::is_control);
    opens_well && !breaks_off && !(in_flow && text.contains([',', '[', ']', '{', '}']))
}
