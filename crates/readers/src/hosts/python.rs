//! Python's `int`, `float`, `datetime` and `base64`, as PyYAML and ruamel.yaml call them.

use crate::Value;
use crate::grammar::base64;
use crate::grammar::numeral::Signed;
use crate::grammar::timestamp::{Time, Timestamp};

/// Since 3.11, `int` refuses longer decimal texts.
const MAX_DECIMAL_DIGITS: usize = 4300;

/// `int(text, radix)` with an `outer` sign applied. It takes a sign and the radix's prefix of its own.
pub(crate) fn int(outer: Signed, text: &str, radix: u32) -> Option<Value> {
    let inner = Signed::new(text.trim());
    let prefixed = inner.prefixed(&["0b", "0B", "0o", "0O", "0x", "0X"]).filter(|(named, _)| *named == radix);
    let digits = prefixed.map_or(inner.body, |(_, digits)| digits);
    if radix == 10 && digits.len() > MAX_DECIMAL_DIGITS {
        return None;
    }
    Signed { negative: outer.negative != inner.negative, ..inner }.int(digits, radix)
}

/// `float(text)`
pub(crate) fn float(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}

/// The float constructor of both libraries. `finite` reads what is left after the sign and the special words.
pub(crate) fn construct_float(text: &str, finite: impl Fn(&str) -> Option<f64>) -> Option<Value> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let sign = Signed::new(&text);
    let size = match sign.body {
        ".inf" => f64::INFINITY,
        ".nan" => f64::NAN,
        body => finite(body)?,
    };
    Some(Value::Float(sign.apply(size)))
}

/// `datetime` refuses days, times and offsets that do not exist, and the year 0.
pub(crate) fn construct_timestamp(text: &str) -> Option<Value> {
    let stamp = Timestamp::parse(text)?;
    let is_valid =
        |time: &Time| time.is_1_1() && time.is_real() && time.offset().is_none_or(|zone| zone.in_minutes() < 24 * 60);
    (stamp.year != "0000" && stamp.is_real_date() && stamp.time.as_ref().is_none_or(is_valid))
        .then_some(Value::Timestamp)
}

/// `decodebytes` skips foreign characters and stops at the first complete padding.
pub(crate) fn construct_binary(text: &str) -> Option<Value> {
    let (mut digits, mut pads) = (0, 0);
    for c in text.chars() {
        if base64::is_digit(c) {
            (digits, pads) = ((digits + 1) % 4, 0);
        } else if c == '=' && digits >= 2 {
            pads += 1;
            if digits + pads == 4 {
                digits = 0;
                break;
            }
        }
    }
    (text.is_ascii() && digits == 0).then_some(Value::Str)
}
