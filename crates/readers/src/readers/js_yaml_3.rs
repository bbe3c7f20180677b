//! js-yaml 3: YAML 1.1's integers, base 60 and timestamps (any digits make a `Date`), with 1.2's
//! booleans and exponents. A number may not end in an underscore, nor a float start with `00` or `-.`.

use super::{Model, yaml_1_1};
use crate::Value;
use crate::grammar::numeral::{Base60, Decimal};
use crate::grammar::{base64, words};

pub(super) const MODEL: Model = Model { name: "js-yaml-3", label: "js-yaml 3", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    words::null(text)
        .or_else(|| words::true_false(text))
        .or_else(|| int(text))
        .or_else(|| float(text))
        .or_else(|| yaml_1_1::timestamp(text))
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!!int" => int(text),
        "!!float" => float(text),
        _ => tagged_non_number(tag, text),
    }
}

/// A tag's text must match its implicit pattern, and an unknown tag is an error.
pub(super) fn tagged_non_number(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!" => Some(if text.is_empty() { Value::Null } else { Value::Str }),
        "!!null" => words::null(text),
        "!!bool" => words::true_false(text),
        "!!timestamp" => yaml_1_1::timestamp(text),
        "!!binary" => {
            let text = text.replace(['\r', '\n'], "");
            (text.len().is_multiple_of(4) && text.chars().all(|c| c == '=' || base64::is_digit(c)))
                .then_some(Value::Str)
        }
        _ => None,
    }
}

fn int(text: &str) -> Option<Value> {
    if let Some(number) = Base60::parse_1_1(text) {
        return (!number.has_point).then(|| Value::Number(number.in_doubles()));
    }
    if text.ends_with('_') { None } else { yaml_1_1::int(text).map(Value::into_double) }
}

fn float(text: &str) -> Option<Value> {
    let is_float = |decimal: &Decimal| match decimal.whole {
        "" => !decimal.has_sign && !decimal.is_bare_point(),
        whole => whole == "0" || !whole.starts_with('0'),
    };
    let value = words::infinity_or_nan(text)
        .or_else(|| Base60::parse(text).filter(|number| number.has_point).map(|number| number.value()))
        .or_else(|| Decimal::parse(text, "_").filter(is_float)?.float().or(Some(Value::Float(f64::NAN))))?;
    (!text.ends_with('_')).then(|| value.into_double())
}
