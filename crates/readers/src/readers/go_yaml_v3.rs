//! go-yaml v3, into an untyped target: YAML 1.2's booleans, but v2's numbers (`0644` is still octal),
//! and the timestamps that fit Go's layouts.

use super::{Model, go_yaml};
use crate::Value;
use crate::grammar::words;

pub(super) const MODEL: Model = Model { name: "go-yaml-v3", label: "go-yaml v3", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    words::null(text)
        .or_else(|| words::true_false(text))
        .or_else(|| go_yaml::timestamp(text))
        .or_else(|| go_yaml::number(text, &["0b", "0o"]))
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    if tag == "!" { plain(text).or(Some(Value::Str)) } else { go_yaml::tagged(tag, text, plain) }
}
