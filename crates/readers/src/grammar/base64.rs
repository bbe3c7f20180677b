//! What `!!binary` may hold.

pub(crate) fn is_digit(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '/')
}

/// Whether `text` is padded base 64, once the characters in `skipped` are taken out.
pub(crate) fn is_padded(text: &str, skipped: &[char]) -> bool {
    let text = text.replace(skipped, "");
    let digits = text.trim_end_matches('=');
    text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && digits.chars().all(is_digit)
}
