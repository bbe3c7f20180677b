//! Conversions to numbers, and arithmetic.

use crate::parse::integer;
use crate::runtime::Runtime;
use crate::value::{Data, Value};

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Data<'a>> {
    let fold = |step: fn(i64, i64) -> Option<i64>| arguments.iter().map(to_int).reduce(|a, b| step(a?, b?))?;
    let number = match (name, arguments) {
        ("float64", [subject]) => return to_float(subject).map(Data::Float),
        ("int" | "int64", [subject]) => to_int(subject),
        ("atoi", [digits]) => Some(digits.as_str()?.parse().unwrap_or(0)),
        ("add1", [subject]) => to_int(subject)?.checked_add(1),
        ("add", _) => fold(i64::checked_add),
        ("sub", _) => fold(i64::checked_sub),
        ("mul", _) => fold(i64::checked_mul),
        ("div", _) => fold(i64::checked_div),
        ("mod", _) => fold(i64::checked_rem),
        ("max", _) => fold(|a, b| Some(a.max(b))),
        ("min", _) => fold(|a, b| Some(a.min(b))),
        ("len", [subject]) => match subject.as_str() {
            Some(text) => Some(text.len() as i64),
            None => Some(runtime.children(subject)?.len() as i64),
        },
        _ => None,
    };
    number.map(Data::Int)
}

/// What `int64` gives: 0 for all that is no number.
fn to_int(subject: &Value<'_>) -> Option<i64> {
    match subject.data {
        Data::Nil => Some(0),
        Data::Bool(truth) => Some(truth.into()),
        Data::Int(number) => Some(number),
        Data::Float(number) => (number.abs() < 9e18).then_some(number as i64),
        _ => {
            let text = subject.as_str()?;
            // "1.0" is 1, but "1.10" is no integer.
            let before_zero_fraction = text.strip_suffix('0').and_then(|it| it.trim_end_matches('0').strip_suffix('.'));
            Some(integer(before_zero_fraction.unwrap_or(text)).unwrap_or(0))
        }
    }
}

fn to_float(subject: &Value<'_>) -> Option<f64> {
    match subject.data {
        Data::Float(number) => Some(number),
        Data::Text(_) => subject.as_str()?.parse().ok().filter(|number: &f64| number.is_finite()),
        _ => to_int(subject).map(|number| number as f64),
    }
}
