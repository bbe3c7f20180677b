//! ruamel.yaml's safe loader: YAML 1.2, keeping from 1.1 the underscores, `0b`, signs before a prefix,
//! timestamps, `=` and `<<`. After a leading point, an exponent needs its sign.

use super::Model;
use crate::Value;
use crate::grammar::numeral::{Decimal, Signed, is_separated};
use crate::grammar::timestamp::Timestamp;
use crate::grammar::words;
use crate::hosts::python;

pub(super) const MODEL: Model = Model { name: "ruamel", label: "ruamel.yaml", plain, tagged };

fn plain(text: &str) -> Option<Value> {
    let word = words::null(text).or_else(|| words::true_false(text)).or_else(|| words::key_only(text));
    word.or_else(|| Some(tagged(implicit_tag(text)?, text).unwrap_or(Value::Error)))
}

fn implicit_tag(text: &str) -> Option<&'static str> {
    let (radix, digits) = radix(Signed::new(text));
    let is_float = |decimal: Decimal| !decimal.whole.is_empty() || decimal.is_1_1_float() && !decimal.is_bare_point();
    if !text.starts_with('_') && is_separated(digits, radix, "_") {
        Some("!!int")
    } else if words::infinity_or_nan(text).is_some() || Decimal::parse(text, "_").is_some_and(is_float) {
        Some("!!float")
    } else {
        Timestamp::parse_1_1(text).map(|_| "!!timestamp")
    }
}

fn radix(sign: Signed<'_>) -> (u32, &str) {
    sign.prefixed(&["0b", "0o", "0x"]).unwrap_or((10, sign.body))
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!" => plain(text).or(Some(Value::Str)),
        "!!null" => Some(Value::Null),
        "!!bool" => words::bool_word_or_letter(&text.to_ascii_lowercase()),
        "!!int" => {
            let text = text.replace('_', "");
            let sign = Signed::new(&text);
            let (radix, digits) = radix(sign);
            python::int(sign, digits, radix)
        }
        "!!float" => python::construct_float(text, python::float),
        "!!timestamp" => python::construct_timestamp(text),
        "!!binary" => python::construct_binary(text),
        _ => None,
    }
}
