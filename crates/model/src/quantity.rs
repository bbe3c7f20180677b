//! Kubernetes' quantities, such as `500m` and `1Gi`.

const DECIMAL_UNITS: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_UNITS: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The amount that a text stands for, if it is a quantity.
pub fn value(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let number: f64 = digits.parse().ok()?;
    let decimal = || (-3..).zip(DECIMAL_UNITS).find(|(_, name)| *name == unit).map(|(power, _)| 1000_f64.powi(power));
    let binary = || (1..).zip(BINARY_UNITS).find(|(_, name)| *name == unit).map(|(power, _)| 1024_f64.powi(power));
    let exponent = || Some(10_f64.powi(unit.strip_prefix(['e', 'E'])?.parse().ok()?));
    Some(number * decimal().or_else(binary).or_else(exponent)?)
}
