//! js-yaml 5: YAML 1.2's core schema, except that a number too large for a double is a string. Under
//! `!!int` it takes what version 4 does.

use super::{Model, js_yaml_4, yaml_1_2};
use crate::Value;
use crate::grammar::words;

pub(super) const MODEL: Model = Model { name: "js-yaml-5", label: "js-yaml 5", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    words::null(text)
        .or_else(|| words::true_false(text))
        .or_else(|| js_yaml_4::finite(yaml_1_2::int(text)?))
        .or_else(|| float(text))
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!" => Some(Value::Str),
        "!!null" => words::null(text),
        "!!bool" => words::true_false(text),
        "!!int" => js_yaml_4::int(text),
        "!!float" => float(text),
        _ => None,
    }
}

fn float(text: &str) -> Option<Value> {
    words::infinity_or_nan(text).map(Value::into_double).or_else(|| js_yaml_4::finite(yaml_1_2::float(text)?))
}
