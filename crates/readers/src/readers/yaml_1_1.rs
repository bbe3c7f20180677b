//! YAML 1.1's type repository. Its float pattern, taken literally, also matches `1.2.3` and `.`; no
//! parser follows it there, and neither does this.

use super::Model;
use crate::Value;
use crate::grammar::numeral::{Base60, Decimal, Signed, starts_with_digit};
use crate::grammar::timestamp::Timestamp;
use crate::grammar::{base64, words};

pub(super) const MODEL: Model = Model { name: "yaml-1.1", label: "YAML 1.1", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    null_bool_or_number(text).or_else(|| timestamp(text)).or_else(|| words::key_only(text))
}

pub(super) fn null_bool_or_number(text: &str) -> Option<Value> {
    words::null(text).or_else(|| words::bool_word_or_letter(text)).or_else(|| int(text)).or_else(|| float(text))
}

pub(super) fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!!null" => words::null(text),
        "!!bool" => words::bool_word_or_letter(text),
        "!!int" => int(text),
        "!!float" => float(text).or_else(|| Decimal::parse(text, "_")?.float()),
        "!!timestamp" => timestamp(text),
        "!!binary" => base64::is_padded(text, &[' ', '\t', '\r', '\n']).then_some(Value::Str),
        // An application's own tag is the application's business.
        _ => (!tag.starts_with("!!")).then_some(Value::Str),
    }
}

pub(super) fn int(text: &str) -> Option<Value> {
    if let Some(number) = Base60::parse_1_1(text) {
        return (!number.has_point).then(|| number.value());
    }
    let sign = Signed::new(text);
    let (radix, digits) = sign.radix_1_1();
    if starts_with_digit(sign.body) { sign.separated_int(digits, radix, "_") } else { None }
}

fn float(text: &str) -> Option<Value> {
    if let Some(number) = Base60::parse(text) {
        return number.has_point.then(|| number.value());
    }
    words::infinity_or_nan(text).or_else(|| {
        let decimal = Decimal::parse(text, "_").filter(Decimal::is_1_1_float)?;
        let has_digit = !decimal.whole.is_empty() || decimal.fraction.is_some_and(starts_with_digit);
        if has_digit { decimal.float() } else { None }
    })
}

pub(super) fn timestamp(text: &str) -> Option<Value> {
    Timestamp::parse_1_1(text).map(|_| Value::Timestamp)
}
