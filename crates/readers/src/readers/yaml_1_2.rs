//! YAML 1.2's core schema.

use super::Model;
use crate::Value;
use crate::grammar::numeral::{Decimal, Signed};
use crate::grammar::words;

pub(super) const MODEL: Model = Model { name: "yaml-1.2", label: "YAML 1.2", plain, tagged };

pub(super) fn plain(text: &str) -> Option<Value> {
    words::null(text).or_else(|| words::true_false(text)).or_else(|| int(text)).or_else(|| float(text))
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!!null" => words::null(text),
        "!!bool" => words::true_false(text),
        "!!int" => int(text),
        "!!float" => float(text),
        // The schema lacks these two, but the specification's own examples use them.
        "!!binary" | "!!timestamp" => super::yaml_1_1::tagged(tag, text),
        _ => (!tag.starts_with("!!")).then_some(Value::Str),
    }
}

pub(super) fn int(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    let prefixed = if sign.has_sign { None } else { sign.prefixed(&["0o", "0x"]) };
    let (radix, digits) = prefixed.unwrap_or((10, sign.body));
    sign.int(digits, radix)
}

pub(super) fn float(text: &str) -> Option<Value> {
    words::infinity_or_nan(text).or_else(|| Decimal::parse(text, "")?.float())
}
