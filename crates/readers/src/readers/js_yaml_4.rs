//! js-yaml 4: YAML 1.2, plus timestamps, `0b`, and signs before a prefix; minus a sign before a leading
//! point. A number too large for a double is a string.

use super::{Model, js_yaml_3, yaml_1_1};
use crate::Value;
use crate::grammar::numeral::{Decimal, Signed};
use crate::grammar::words;

pub(super) const MODEL: Model = Model { name: "js-yaml-4", label: "js-yaml 4", plain, tagged };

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
        _ => js_yaml_3::tagged_non_number(tag, text),
    }
}

pub(super) fn int(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    let (radix, digits) = sign.prefixed(&["0b", "0o", "0x"]).unwrap_or((10, sign.body));
    finite(sign.int(digits, radix)?)
}

fn float(text: &str) -> Option<Value> {
    let is_float = |decimal: &Decimal| !decimal.has_sign || !decimal.whole.is_empty();
    let special = words::infinity_or_nan(text).map(Value::into_double);
    special.or_else(|| finite(Decimal::parse(text, "").filter(is_float)?.float()?))
}

pub(super) fn finite(number: Value) -> Option<Value> {
    number.as_f64().filter(|double| double.is_finite()).map(Value::Number)
}
