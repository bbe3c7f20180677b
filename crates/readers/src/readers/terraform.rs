//! `yamldecode` in Terraform and OpenTofu: YAML 1.1's booleans with 1.2's numbers. NaN is an error, and
//! so is an octal or hexadecimal number beyond 64 bits. A timestamp becomes a string in RFC 3339 form;
//! it counts as a timestamp here when that changes its text.

use super::{Model, yaml_1_2};
use crate::Value;
use crate::grammar::numeral::{Decimal, Signed};
use crate::grammar::timestamp::{Offset, Time, number};
use crate::grammar::{base64, words};
use crate::hosts::go;

pub(super) const MODEL: Model = Model { name: "terraform", label: "Terraform", plain, tagged };

/// Numbers have 512 bits.
const MAX_EXACT_DIGITS: usize = 154;

fn plain(text: &str) -> Option<Value> {
    match text {
        ".nan" | ".NaN" | ".NAN" => Some(Value::Error),
        _ => word_or_number(text).or_else(|| timestamp(text)),
    }
}

/// These win over any tag but `!!str` and `!!binary`.
fn word_or_number(text: &str) -> Option<Value> {
    let infinity = || words::infinity_or_nan(text).filter(|value| value.as_f64().is_some_and(f64::is_infinite));
    let value = words::null(text).or_else(|| words::bool_word_or_letter(text)).or_else(infinity).or_else(|| {
        if text.starts_with('.') {
            return big_float(text);
        }
        yaml_1_2::int(text).or_else(|| Decimal::parse(text, "")?.float())?;
        any_number(text).or(Some(Value::Error))
    });
    value.map(Value::into_exact_number)
}

fn tagged(tag: &str, text: &str) -> Option<Value> {
    match tag {
        "!!binary" => base64::is_padded(text, &['\r', '\n']).then_some(Value::Str),
        "!!null" => word_or_number(text).or(Some(Value::Null)),
        "!!bool" => word_or_number(text),
        "!!int" | "!!float" => word_or_number(text).or_else(|| Some(any_number(text)?.into_exact_number())),
        "!!timestamp" => word_or_number(text).or_else(|| timestamp(text)),
        _ => None,
    }
}

fn any_number(text: &str) -> Option<Value> {
    let text = text.replace('_', "");
    big_float(&text).or_else(|| go::int_literal(&text))
}

/// Go's `big.ParseFloat` in base 10, where `p` starts a binary exponent.
fn big_float(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    if matches!(sign.body, "inf" | "Inf") {
        return Some(Value::Float(sign.apply(f64::INFINITY)));
    }
    if let Some((mantissa, exponent)) = text.split_once(['p', 'P']) {
        let mantissa = Decimal::parse(mantissa, "").filter(|decimal| decimal.exponent.is_none())?.float()?.as_f64()?;
        return Some(Value::Float(mantissa * f64::from(exponent.parse::<i32>().ok()?).exp2()));
    }
    let decimal = Decimal::parse(text, "")?;
    let is_exact = sign.body.trim_start_matches('0').len() <= MAX_EXACT_DIGITS;
    let value = sign.int(sign.body, 10).filter(|_| is_exact).or_else(|| decimal.float())?;
    let is_zero = !decimal.whole.chars().chain(decimal.fraction.unwrap_or("").chars()).any(|digit| digit != '0');
    let limit = if is_zero { i64::MAX } else { i32::MAX.into() };
    let in_range = |exponent: Signed| exponent.body.parse::<i64>().is_ok_and(|size| size <= limit);
    decimal.exponent.is_none_or(in_range).then_some(value)
}

fn timestamp(text: &str) -> Option<Value> {
    let stamp = go::timestamp(text)?;
    // Go has checked the range of offsets since 1.20.
    let in_range = |offset: Offset| number(offset.hours) <= 24 && offset.minutes.map_or(0, number) <= 60;
    if !stamp.time.as_ref().and_then(Time::offset).is_none_or(in_range) {
        return None;
    }
    let is_kept = stamp.has_full_date() && stamp.time.as_ref().is_some_and(is_canonical);
    Some(if is_kept { Value::Str } else { Value::Timestamp })
}

fn is_canonical(time: &Time) -> bool {
    time.separator == "T"
        && [time.hour, time.minute, time.second].iter().all(|field| field.len() == 2)
        && time.fraction.is_empty()
        && time.offset().is_none_or(|offset| offset.in_minutes() > 0 && offset.minutes != Some("60"))
}
