//! Go's `strconv` and `time`.

use std::fmt::{Display, LowerExp};
use std::str::FromStr;

use crate::Value;
use crate::grammar::numeral::Signed;
use crate::grammar::timestamp::{Offset, Time, Timestamp};

/// What Go's `%v` prints for a `float64`: 4000000 is `4e+06`.
pub fn go_float(value: f64) -> String {
    match value {
        f64::INFINITY => "+Inf".to_owned(),
        f64::NEG_INFINITY => "-Inf".to_owned(),
        _ => shortest(value),
    }
}

/// `FormatFloat(value, 'g', -1, _)` for a finite float of either width.
pub(crate) fn shortest<F: Display + LowerExp + FromStr + PartialEq>(value: F) -> String {
    // Between two equally near shortest forms Rust takes the upper and Go the even one, as Rust does
    // when it is given the precision.
    let with_even_tie = |shortest: String, again: &dyn Fn(usize) -> String| {
        let places = if shortest.contains('.') { shortest.split(['.', 'e']).nth(1).map_or(0, str::len) } else { 0 };
        Some(again(places)).filter(|text| text.parse().is_ok_and(|parsed: F| parsed == value)).unwrap_or(shortest)
    };
    let scientific = with_even_tie(format!("{value:e}"), &|places| format!("{value:.places$e}"));
    match scientific.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if !(-4..6).contains(&exponent) => format!("{digits}e{exponent:+03}"),
        _ => with_even_tie(value.to_string(), &|places| format!("{value:.places$}")),
    }
}

/// `ParseInt(text, 0, 64)`, and failing that `ParseUint`, for a text without underscores.
pub(crate) fn int_literal(text: &str) -> Option<Value> {
    let sign = Signed::new(text);
    let (radix, digits) = sign.prefixed(&["0b", "0B", "0o", "0O", "0x", "0X"]).unwrap_or(sign.radix_1_1());
    int64(sign, digits, radix)
}

/// An `int64`, or a `uint64` if there is no sign.
pub(crate) fn int64(sign: Signed, digits: &str, radix: u32) -> Option<Value> {
    let size = u64::from_str_radix(digits, radix).ok()?;
    let fits = !sign.has_sign || size <= i64::MAX.unsigned_abs() + u64::from(sign.negative);
    if fits { sign.int(digits, radix) } else { None }
}

/// The layouts that go-yaml and its forks give to `time.Parse`: a date, a date and time with `T` and a
/// zone, or a date and time with spaces and no zone.
pub(crate) fn timestamp(text: &str) -> Option<Timestamp<'_>> {
    Timestamp::parse(text).filter(|stamp| stamp.is_real_date() && stamp.time.as_ref().is_none_or(fits_layout))
}

/// What Go writes into JSON for a scalar that go-yaml reads as a timestamp: `2031-4-17` is `2031-04-17T00:00:00Z`.
pub fn go_timestamp_text(text: &str) -> Option<String> {
    let stamp = timestamp(text)?;
    let date = format!("{}-{:0>2}-{:0>2}", stamp.year, stamp.month, stamp.day);
    let Some(time) = stamp.time else { return Some(format!("{date}T00:00:00Z")) };
    let nanoseconds = time.fraction.get(1..time.fraction.len().min(10)).unwrap_or_default().trim_end_matches('0');
    let point = if nanoseconds.is_empty() { "" } else { "." };
    let zone = if matches!(time.zone, "" | "+00:00" | "-00:00") { "Z" } else { time.zone };
    Some(format!("{date}T{:0>2}:{:0>2}:{:0>2}{point}{nanoseconds}{zone}", time.hour, time.minute, time.second))
}

fn fits_layout(time: &Time) -> bool {
    let is_full = |offset: Offset| offset.hours.len() == 2 && offset.minutes.is_some_and(|minutes| minutes.len() == 2);
    let zone_fits = match time.separator {
        "T" | "t" => time.zone == "Z" || time.zone.starts_with(['+', '-']) && time.offset().is_some_and(is_full),
        blanks => !blanks.contains('\t') && time.zone.is_empty(),
    };
    zone_fits && time.is_real() && time.fraction.len() != 1
}
