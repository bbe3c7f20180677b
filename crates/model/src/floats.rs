//! How languages print floats.

/// The parts of a float in scientific notation, with a digit after the point: `1.0` and 7 for ten million.
pub fn digits_and_exponent(float: f64) -> Option<(String, i32)> {
    let scientific = format!("{float:e}");
    let (digits, exponent) = scientific.split_once('e')?;
    let point_zero = if digits.contains('.') { "" } else { ".0" };
    Some((format!("{digits}{point_zero}"), exponent.parse().ok()?))
}
