//! CloudFormation, from its documentation: YAML 1.1 without timestamps, binary or merge keys. Nothing
//! says that it refuses `=`, so that is a string.

use super::{Model, yaml_1_1};
use crate::Value;

pub(super) const MODEL: Model = Model { name: "cloudformation", label: "CloudFormation", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    yaml_1_1::null_bool_or_number(text).or_else(|| failed_octal(text))
}

/// Digits with a leading zero and an 8 or a 9 are text in YAML 1.1. Users report that the service makes a float of them:
/// `08` arrives as `8.0`, and the account `012345678901` as `1.2345678901E10`.
fn failed_octal(text: &str) -> Option<Value> {
    let is_padded_number = text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_padded_number { text.parse().ok().map(Value::Float) } else { None }
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!!timestamp" | "!!binary" => None,
        _ => yaml_1_1::tagged(tag, text),
    }
}
