//! SnakeYAML 1.33: YAML 1.1 without `y`, `n` and `=`, and with 1.2's exponents. Base 60 is worked out in
//! 32 bits and wraps round. Any digits make a date. Very long numbers and timestamps stay strings.

use super::Model;
use crate::Value;
use crate::grammar::numeral::{Base60, Decimal, Signed, is_separated, starts_with_digit};
use crate::grammar::timestamp::{Offset, Time, Timestamp};
use crate::grammar::{base64, words};
use crate::hosts::java;

pub(super) const MODEL: Model = Model { name: "snakeyaml", label: "SnakeYAML", plain, tagged };

const MAX_NUMBER_LENGTH: usize = 1024;
const MAX_TIMESTAMP_LENGTH: usize = 50;

fn plain(text: &str) -> Option<Value> {
    let word = words::null(text).or_else(|| words::bool_word(text));
    word.or_else(|| Some(tagged(implicit_tag(text)?, text).unwrap_or(Value::Error)))
}

fn implicit_tag(text: &str) -> Option<&'static str> {
    let is_float = |decimal: Decimal| !decimal.is_whole() && !decimal.is_bare_point();
    if text.len() > MAX_NUMBER_LENGTH {
        None
    } else if let Some(number) = Base60::parse_1_1(text) {
        Some(if number.has_point { "!!float" } else { "!!int" })
    } else if is_int(Signed::new(text)) {
        Some("!!int")
    } else if words::infinity_or_nan(text).is_some() || Decimal::parse(text, "_").is_some_and(is_float) {
        Some("!!float")
    } else if text.len() <= MAX_TIMESTAMP_LENGTH && Timestamp::parse_1_1(text).is_some() {
        Some("!!timestamp")
    } else {
        (text == "<<").then_some("!!merge")
    }
}

/// A digit must follow the prefix, an octal's leading zero included.
fn is_int(sign: Signed) -> bool {
    let (radix, digits) = sign.radix_1_1();
    let after_prefix = if radix == 8 { &digits[1..] } else { digits };
    sign.body == "0"
        || starts_with_digit(sign.body) && is_separated(digits, radix, "_") && after_prefix.contains(|c| c != '_')
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!" => plain(text).or(Some(Value::Str)),
        "!!null" => Some(Value::Null),
        "!!bool" => words::bool_in_any_case(text).or(Some(Value::Null)),
        "!!int" => int(&text.replace('_', "")),
        "!!float" => float(&text.replace('_', "")),
        "!!timestamp" => Timestamp::parse(text)?.time.as_ref().is_none_or(is_time).then_some(Value::Timestamp),
        "!!binary" => base64::is_padded(text, &[' ', '\t', '\r', '\n']).then_some(Value::Str),
        _ => None,
    }
}

fn is_time(time: &Time) -> bool {
    let ends_in_colon = |offset: Offset| offset.hours.len() <= 2 && offset.minutes == Some("");
    time.is_1_1() || time.has_1_1_clock() && time.offset().is_some_and(ends_in_colon)
}

/// The places of a base 60 number from the last, each with its weight as a Java `int`.
fn weighted(text: &str) -> impl Iterator<Item = (&str, i32)> {
    let weights = std::iter::successors(Some(1i32), |weight| Some(weight.wrapping_mul(60)));
    text.trim_end_matches(':').rsplit(':').zip(weights)
}

fn int(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    match sign.radix_1_1() {
        (10, digits) if digits.contains(':') => {
            let sum = weighted(digits).try_fold(0i32, |sum, (place, weight)| {
                Some(sum.wrapping_add((place.parse::<i64>().ok()? as i32).wrapping_mul(weight)))
            })?;
            java::int(sign, &sum.to_string(), 10)
        }
        (8, digits) if digits != "0" => java::int(sign, &digits[1..], 8),
        (radix, digits) => java::int(sign, digits, radix),
    }
}

fn float(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    let size = match sign.body.to_ascii_lowercase().as_str() {
        ".inf" => f64::INFINITY,
        ".nan" => f64::NAN,
        _ => weighted(sign.body)
            .try_fold(0.0, |sum, (place, weight)| Some(sum + java::double(place)? * f64::from(weight)))?,
    };
    Some(Value::Float(sign.apply(size)))
}
