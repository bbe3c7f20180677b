//! js-yaml 4's `dump` quotes what it would misread, YAML 1.1's booleans, and anything like base 60. It
//! folds long strings. It leaves `1_000` bare.

use crate::grammar::numeral::{Signed, is_separated};
use crate::grammar::words;
use crate::{Reader, Value};

/// The line width less one level of indentation, in UTF-16 units.
const MAX_UNFOLDED_LENGTH: usize = 78;

pub(super) fn quotes(text: &str) -> bool {
    text == "<<"
        || text.starts_with(['-', '?', ':', '='])
        || text.contains('\u{a0}')
        || text.encode_utf16().nth(MAX_UNFOLDED_LENGTH).is_some()
        || words::bool_word_or_letter(text).is_some()
        || is_like_base60(text)
        || Reader::JsYaml4.read(text) != Value::Str
}

fn is_like_base60(text: &str) -> bool {
    let body = Signed::new(text).body;
    let (places, fraction) = body.split_once('.').unwrap_or((body, ""));
    places.contains(':')
        && places.split(':').all(|place| is_separated(place, 10, "_"))
        && (fraction.is_empty() || is_separated(fraction, 10, "_"))
}
