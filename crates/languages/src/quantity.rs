//! Kubernetes' quantities, such as `500m` and `1Gi`.

use crate::language::{Checked, Language, Mistake, quoted};

pub const QUANTITY: Language = Language::parsed("quantity", check, "a quantity such as 500m or 1Gi");

pub(crate) const LANGUAGES: &[Language] = &[QUANTITY];

const DECIMAL_UNITS: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_UNITS: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The amount that a text stands for, if it is a quantity.
pub fn value(text: &str) -> Option<f64> {
    let (number, unit) = split(text);
    Some(number.parse::<f64>().ok()? * factor(unit)?)
}

/// The number, which the API server lets be empty, and all that follows it.
fn split(text: &str) -> (&str, &str) {
    let digits = |text| str::trim_start_matches(text, |c: char| c.is_ascii_digit());
    let rest = digits(text.strip_prefix(['+', '-']).unwrap_or(text));
    let unit = rest.strip_prefix('.').map_or(rest, digits);
    text.split_at(text.len() - unit.len())
}

fn factor(unit: &str) -> Option<f64> {
    let decimal = || (-3..).zip(DECIMAL_UNITS).find(|(_, name)| *name == unit).map(|(power, _)| 1000_f64.powi(power));
    let binary = || (1..).zip(BINARY_UNITS).find(|(_, name)| *name == unit).map(|(power, _)| 1024_f64.powi(power));
    let exponent = || Some(10_f64.powi(unit.strip_prefix(['e', 'E'])?.parse().ok()?));
    decimal().or_else(binary).or_else(exponent)
}

fn check(text: &str) -> Checked {
    let (number, unit) = split(text.trim());
    if !text.trim().is_empty() && factor(unit).is_some() {
        return Ok(());
    }
    let word = unit.trim_start();
    if number.parse::<f64>().is_err() || !word.chars().all(char::is_alphabetic) {
        return Err(Mistake::of_whole(text));
    }
    if factor(word).is_some() {
        return Err(Mistake::in_part(text, unit, "a quantity has no space before its unit").replaced_by(Some(word)));
    }
    let reason = format!("Kubernetes has no unit {}", quoted(word));
    Err(Mistake::in_part(text, unit, reason).replaced_by(meant_unit(word)))
}

/// Docker and Java mean powers of 1024 by `mb` and `g`, and so do most people who write memory so.
fn meant_unit(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase();
    if matches!(&*word, "b" | "bytes" | "cpu" | "cpus" | "core" | "cores") {
        return Some("");
    }
    let prefix = word.strip_suffix('b').unwrap_or(&word);
    let prefix = prefix.strip_suffix('i').unwrap_or(prefix);
    BINARY_UNITS.into_iter().find(|unit| unit[..1].eq_ignore_ascii_case(prefix))
}
