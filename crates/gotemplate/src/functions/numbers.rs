//! Conversions to numbers, and arithmetic.

use crate::parse::integer;
use crate::runtime::Runtime;
use crate::value::{Data, Value};

/// The decimals that `divf` keeps.
const DIVISION_SCALE: u32 = 16;

/// The others that give an integer give an `int64`, which Go does not take where it wants an `int`.
pub(super) fn gives_int(name: &str) -> bool {
    matches!(name, "int" | "atoi" | "len")
}

pub(super) fn is_conversion(name: &str) -> bool {
    matches!(name, "int" | "int64" | "atoi" | "float64")
}

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Data<'a>> {
    whole_number(name, arguments, runtime).map(Data::Int).or_else(|| float(name, arguments).map(Data::Float))
}

fn whole_number<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<i64> {
    let fold = |step: fn(i64, i64) -> Option<i64>| arguments.iter().map(to_int).reduce(|a, b| step(a?, b?))?;
    match (name, arguments) {
        ("int" | "int64", [subject]) => to_int(subject),
        ("atoi", [digits]) => Some(digits.as_str()?.parse().unwrap_or(0)),
        ("toDecimal", [subject]) => Some(i64::from_str_radix(Value::from(subject.printed()).as_str()?, 8).unwrap_or(0)),
        ("add1", [subject]) => to_int(subject)?.checked_add(1),
        ("add", []) => Some(0),
        ("add", _) => fold(i64::checked_add),
        ("sub", _) => fold(i64::checked_sub),
        ("mul", _) => fold(i64::checked_mul),
        ("div" | "mod", [_, divisor]) if to_int(divisor)? == 0 => runtime.reject(divisor, "is a divisor of zero"),
        ("div", _) => fold(i64::checked_div),
        ("mod", _) => fold(i64::checked_rem),
        ("max" | "biggest", _) => fold(|a, b| Some(a.max(b))),
        ("min", _) => fold(|a, b| Some(a.min(b))),
        ("len", [subject]) => match subject.as_str() {
            Some(text) => Some(text.len() as i64),
            None => Some(runtime.children(subject)?.len() as i64),
        },
        _ => None,
    }
}

fn float(name: &str, arguments: &[Value<'_>]) -> Option<f64> {
    let fold = |step: fn(f64, f64) -> f64| arguments.iter().map(to_float).reduce(|a, b| Some(step(a?, b?)))?;
    let exactly = |step: fn(Decimal, Decimal) -> Option<Decimal>| {
        arguments.iter().map(|it| Decimal::of(to_float(it)?)).reduce(|a, b| step(a?, b?))??.to_float()
    };
    match (name, arguments) {
        ("float64", [subject]) => to_float(subject),
        ("floor", [subject]) => to_float(subject).map(f64::floor),
        ("ceil", [subject]) => to_float(subject).map(f64::ceil),
        ("round", [subject, places, threshold @ ..]) => {
            let factor = 10f64.powi(places.as_int()?.try_into().ok()?);
            let scaled = to_float(subject)? * factor;
            let rounds_up = scaled.fract() >= threshold.first().map_or(Some(0.5), to_float)?;
            Some(if rounds_up { scaled.ceil() } else { scaled.floor() } / factor)
        }
        ("maxf", _) => fold(f64::max),
        ("minf", _) => fold(f64::min),
        ("add1f", [subject]) => Decimal::of(to_float(subject)?)?.add(Decimal::of(1.0)?)?.to_float(),
        ("addf", _) => exactly(Decimal::add),
        ("subf", _) => exactly(|a, b| a.add(Decimal { digits: -b.digits, ..b })),
        ("mulf", _) => {
            exactly(|a, b| Some(Decimal { digits: a.digits.checked_mul(b.digits)?, scale: a.scale + b.scale }))
        }
        ("divf", _) => exactly(Decimal::divide),
        _ => None,
    }
}

/// Sprig's `addf` and its like calculate in decimals, so that 0.1 and 0.2 make 0.3.
#[derive(Clone, Copy)]
struct Decimal {
    digits: i128,
    /// How many of the digits come after the point.
    scale: u32,
}

impl Decimal {
    fn of(number: f64) -> Option<Self> {
        let text = number.to_string();
        let scale = text.split_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
        Some(Self { digits: text.replace('.', "").parse().ok()?, scale })
    }

    fn to_float(self) -> Option<f64> {
        format!("{}e-{}", self.digits, self.scale).parse().ok()
    }

    fn digits_at(self, scale: u32) -> Option<i128> {
        self.digits.checked_mul(10i128.checked_pow(scale - self.scale)?)
    }

    fn add(self, other: Self) -> Option<Self> {
        let scale = self.scale.max(other.scale);
        Some(Self { digits: self.digits_at(scale)?.checked_add(other.digits_at(scale)?)?, scale })
    }

    fn divide(self, other: Self) -> Option<Self> {
        let scale = self.scale.max(other.scale);
        // One more decimal, by which it is rounded.
        let digits = self.digits_at(scale + DIVISION_SCALE + 1)?.checked_div(other.digits_at(scale)?)?;
        Some(Self { digits: digits.checked_add(5 * digits.signum())? / 10, scale: DIVISION_SCALE })
    }
}

/// What `int64` gives: 0 for all that is no number.
pub(super) fn to_int(subject: &Value<'_>) -> Option<i64> {
    match subject.data {
        Data::Nil | Data::Input(..) | Data::Built(_) => Some(0),
        Data::Bool(truth) => Some(truth.into()),
        Data::Int(number) => Some(number),
        Data::Float(number) => (number.abs() < 9e18).then_some(number as i64),
        Data::Text(_) | Data::Unknown => {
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
        Data::Text(_) => Some(subject.as_str()?.parse().unwrap_or(0.0)).filter(|number: &f64| number.is_finite()),
        _ => to_int(subject).map(|number| number as f64),
    }
}
