//! Dismisses the scalars that no reader takes for anything but text.

use crate::grammar::words;

/// True only if every reader takes this plain scalar for a string. False says nothing.
#[inline]
pub fn is_ordinary(text: &str) -> bool {
    match text.as_bytes().first() {
        None | Some(b':') => false,
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => cannot_be_numeric(text),
        Some(b'y' | b'Y' | b'n' | b'N' | b't' | b'T' | b'f' | b'F' | b'o' | b'O') => {
            text.len() > "false".len() || text.len() > 1 && words::in_any_case(text).is_none()
        }
        Some(_) => !matches!(text, "~" | "=" | "<<"),
    }
}

fn cannot_be_numeric(text: &str) -> bool {
    let mut seen_point = false;
    text.bytes().any(|byte| match byte {
        b'.' => std::mem::replace(&mut seen_point, true),
        // `.inf`, `.nan`, and the binary exponent that Terraform takes in `.5p3`.
        b'i' | b'I' | b'n' | b'N' | b'p' | b'P' => !seen_point,
        b'x' | b'X' | b'o' | b'O' | b't' | b'T' | b'Z' | b'_' | b',' | b':' | b'+' | b'-' | b' ' | b'\t' => false,
        _ => !byte.is_ascii_hexdigit(),
    })
}
