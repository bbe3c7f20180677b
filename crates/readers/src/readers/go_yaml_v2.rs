//! go-yaml v2: YAML 1.1's booleans with Go's numbers. It recognises timestamps, but hands them to an
//! untyped target as the text they were.

use super::{Model, go_yaml};
use crate::Value;
use crate::grammar::words;

pub(super) const MODEL: Model = Model { name: "go-yaml-v2", label: "go-yaml v2", plain, tagged };

pub(super) fn plain(text: &str) -> Option<Value> {
    words::null(text).or_else(|| words::bool_word_or_letter(text)).or_else(|| go_yaml::number(text, &["0b"]))
}

pub(super) fn tagged(tag: &str, text: &str) -> Option<Value> {
    go_yaml::tagged(tag, text, plain).map(|value| if value == Value::Timestamp { Value::Str } else { value })
}
