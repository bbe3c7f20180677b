//! What go-yaml v2 and v3 share. They drop underscores and try Go's own literals, so `0O17`, `0X1F`
//! and `1e3` are numbers. What is no 64-bit integer is tried as a float (`08` is 8.0), and a float out
//! of range is a string. There is no base 60. An unknown tag makes a string.

use std::borrow::Cow;

use crate::Value;
use crate::grammar::numeral::{Decimal, Signed, separated_float};
use crate::grammar::{base64, words};
use crate::hosts::go;

/// `signed_prefixes` are those that may have a sign after them, as in `0b-1`.
pub(super) fn number(text: &str, signed_prefixes: &[&str]) -> Option<Value> {
    if let Some(special) = words::infinity_or_nan(text) {
        return Some(special);
    }
    let float = match text.as_bytes().first()? {
        b'.' => float_after_point(text)?,
        b'0'..=b'9' | b'+' | b'-' => {
            let bare = if text.contains('_') { Cow::Owned(text.replace('_', "")) } else { Cow::Borrowed(text) };
            if let Some(int) = go::int_literal(&bare).or_else(|| signed_after_prefix(&bare, signed_prefixes)) {
                return Some(int);
            }
            Decimal::parse(&bare, "")?.float()?.as_f64()?
        }
        _ => return None,
    };
    float.is_finite().then_some(Value::Float(float))
}

/// These go to `ParseFloat` as written, which wants each underscore between two digits.
fn float_after_point(text: &str) -> Option<f64> {
    let is_digit_at = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let well_separated = text.match_indices('_').all(|(at, _)| is_digit_at(at - 1) && is_digit_at(at + 1));
    if well_separated && !text.contains(',') { separated_float(text) } else { None }
}

fn signed_after_prefix(text: &str, prefixes: &[&str]) -> Option<Value> {
    let outer = Signed::new(text);
    let (radix, rest) = outer.prefixed(prefixes)?;
    if outer.has_sign {
        return None;
    }
    let sign = Signed::new(rest);
    go::int64(sign, sign.body, radix)
}

/// Built with Go 1.19, which takes no digit beyond nanoseconds.
pub(super) fn timestamp(text: &str) -> Option<Value> {
    go::timestamp(text)?.time.is_none_or(|time| time.fraction.len() <= ".999999999".len()).then_some(Value::Timestamp)
}

/// A known tag does not convert: the text must resolve to that type anyway, through `plain`.
pub(super) fn tagged(tag: &str, text: &str, plain: fn(&str) -> Option<Value>) -> Option<Value> {
    match tag {
        "!!null" | "!!bool" | "!!int" | "!!float" => match plain(text)? {
            Value::Int(int) if tag == "!!float" => Some(Value::Float(int.to_i64()? as f64)),
            value => (value.type_name() == &tag[2..]).then_some(value),
        },
        "!!timestamp" => timestamp(text),
        "!!binary" => base64::is_padded(text, &['\r', '\n']).then_some(Value::Str),
        _ => Some(Value::Str),
    }
}
