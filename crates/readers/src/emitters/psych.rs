//! `Psych.dump` quotes what Psych would misread, `y` and `n`, bad octals, and what starts with
//! punctuation. It leaves bare the numbers that only other parsers see, such as `1e3` and `0o17`.

use super::starts_with_document_marker;
use crate::{Reader, Value};

pub(super) fn quotes(text: &str) -> bool {
    matches!(text, "y" | "Y" | "n" | "N")
        || starts_with_punctuation(text)
        || text.starts_with('0') && text.trim_start_matches(|c: char| c.is_digit(8)).starts_with(['8', '9'])
        || Reader::Psych.read(text) != Value::Str
        || starts_with_document_marker(text)
        // libyaml escapes everything beyond the Basic Multilingual Plane.
        || text.contains(|c| c > '\u{ffff}')
}

/// Psych skips this rule when a double quote would need escaping.
fn starts_with_punctuation(text: &str) -> bool {
    text.strip_prefix(|c: char| !c.is_alphanumeric() && c != '_').is_some_and(|rest| !rest.contains('"'))
}
