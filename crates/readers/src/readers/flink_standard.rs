//! Flink's `config.yaml` loader, which is SnakeYAML Engine with the core schema: YAML 1.2, except that
//! `+.inf` is an error.

use super::{Model, yaml_1_2};
use crate::Value;
use crate::grammar::numeral::Signed;
use crate::grammar::{base64, words};
use crate::hosts::java;

pub(super) const MODEL: Model = Model { name: "flink-standard", label: "Flink", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    match text {
        "+.inf" | "+.Inf" | "+.INF" => Some(Value::Error),
        _ => yaml_1_2::plain(text),
    }
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!" => Some(Value::Str),
        "!!null" => Some(Value::Null),
        "!!bool" => words::true_false(&text.to_ascii_lowercase()).or(Some(Value::Null)),
        "!!int" => {
            let sign = Signed::new(text);
            let (radix, digits) = sign.prefixed(&["0o", "0x"]).unwrap_or((10, sign.body));
            java::int(sign, digits, radix)
        }
        "!!float" => float(text),
        "!!binary" => is_base64(&text.replace(char::is_whitespace, "")).then_some(Value::Str),
        _ => None,
    }
}

/// Java's decoder does without padding.
fn is_base64(text: &str) -> bool {
    base64::is_padded(text, &[]) || text.len() % 4 != 1 && text.chars().all(base64::is_digit)
}

fn float(text: &str) -> Option<Value> {
    let text = text.to_ascii_lowercase();
    let sign = Signed::new(&text);
    let special = if text.starts_with('+') { None } else { words::infinity_or_nan(&text) };
    special.or_else(|| Some(Value::Float(sign.apply(java::double(sign.body)?))))
}
