//! Reads string literals. A JSON library would do, but the build would have to compile it a second time for this script.

use crate::Result;

/// The string that a text begins with, in the escapes that Rust and JSON share.
pub(crate) fn leading_string(text: &str) -> Result<String> {
    let mut characters = text.strip_prefix('"').ok_or_else(|| format!("a string was expected: {text}"))?.chars();
    let mut string = String::new();
    loop {
        string.push(match characters.next().ok_or_else(|| format!("a string does not end: {text}"))? {
            '"' => return Ok(string),
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some('t') => '\t',
                Some(plain @ ('"' | '\\')) => plain,
                _ => return Err(format!("a string has an unknown escape: {text}").into()),
            },
            plain => plain,
        });
    }
}
