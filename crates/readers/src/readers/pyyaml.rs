//! PyYAML's `safe_load`: YAML 1.1 without `y` and `n`, and without a sign before a leading point. What
//! matches a pattern but cannot be built (`0x_`, `2021-02-30`) is an error, as is any unknown tag.

use super::Model;
use crate::grammar::numeral::{Base60, Decimal, Signed, base60_sum, is_separated, starts_with_digit};
use crate::grammar::timestamp::Timestamp;
use crate::grammar::words;
use crate::hosts::python;
use crate::{Integer, Value};

pub(super) const MODEL: Model = Model { name: "pyyaml", label: "PyYAML", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    let word = words::null(text).or_else(|| words::bool_word(text)).or_else(|| words::key_only(text));
    word.or_else(|| Some(tagged(implicit_tag(text)?, text).unwrap_or(Value::Error)))
}

fn implicit_tag(text: &str) -> Option<&'static str> {
    let sign = Signed::new(text);
    let (radix, digits) = sign.radix_1_1();
    let is_float = |decimal: Decimal| {
        let point_may_lead = !decimal.has_sign && decimal.fraction.is_some_and(starts_with_digit);
        decimal.is_1_1_float() && (point_may_lead || !decimal.whole.is_empty())
    };
    if let Some(number) = Base60::parse_1_1(text) {
        Some(if number.has_point { "!!float" } else { "!!int" })
    } else if starts_with_digit(sign.body) && is_separated(digits, radix, "_") {
        Some("!!int")
    } else if words::infinity_or_nan(text).is_some() || Decimal::parse(text, "_").is_some_and(is_float) {
        Some("!!float")
    } else {
        Timestamp::parse_1_1(text).map(|_| "!!timestamp")
    }
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!" => plain(text).or(Some(Value::Str)),
        "!!null" => Some(Value::Null),
        "!!bool" => words::bool_in_any_case(text),
        "!!int" => int(&text.replace('_', "")),
        "!!float" => python::construct_float(text, float),
        "!!timestamp" => python::construct_timestamp(text),
        "!!binary" => python::construct_binary(text),
        _ => None,
    }
}

fn int(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    match (sign.radix_1_1(), sign.body.split_once(':')) {
        ((10, _), Some((head, places))) => {
            python::int(sign, head, 10)?;
            let places: Vec<u32> = places.split(':').map(|place| place.parse().ok()).collect::<Option<_>>()?;
            Some(Value::Int(Integer::from_base60(sign.negative, head, places.into_iter())))
        }
        ((radix, digits), _) => python::int(sign, digits, radix),
    }
}

fn float(text: &str) -> Option<f64> {
    let places: Vec<f64> = text.split(':').map(python::float).collect::<Option<_>>()?;
    Some(base60_sum(places.into_iter()))
}
