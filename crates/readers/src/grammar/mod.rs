//! The shapes that readers choose from. Each is parsed as loosely as any reader allows, and a reader
//! then says which variants it takes.

pub(crate) mod base64;
pub(crate) mod numeral;
pub(crate) mod timestamp;
pub(crate) mod words;

/// Splits `text` after its leading run of ASCII bytes that pass `test`.
fn split_run(text: &str, test: impl Fn(u8) -> bool) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !test(byte)).unwrap_or(text.len()))
}
