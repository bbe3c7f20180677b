//! `duration` and `durationRound`. The functions for dates rest on the clock or on the machine's time zone.

use crate::value::Value;

const UNITS: [(&str, f64); 7] =
    [("ns", 1e-9), ("us", 1e-6), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
const DAY: f64 = 86_400.0;
const ROUND_UNITS: [(&str, f64); 6] =
    [("y", 365.0 * DAY), ("mo", 30.0 * DAY), ("d", DAY), ("h", 3600.0), ("m", 60.0), ("s", 1.0)];

/// Both take only text or an `int64`, and make 0 of any other type.
pub(super) fn call(name: &str, subject: &Value<'_>) -> Option<String> {
    subject.kind()?;
    let number = subject.as_int().filter(|_| subject.go_type.is_some()).unwrap_or(0);
    let text = if subject.as_text().is_some() { Some(subject.as_str()?) } else { None };
    match name {
        "duration" => {
            let seconds = text.map_or(number, |text| text.parse().unwrap_or(0));
            let (sign, seconds) = (if seconds < 0 { "-" } else { "" }, seconds.unsigned_abs());
            Some(match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
                (0, 0, seconds) => format!("{sign}{seconds}s"),
                (0, minutes, seconds) => format!("{sign}{minutes}m{seconds}s"),
                (hours, minutes, seconds) => format!("{sign}{hours}h{minutes}m{seconds}s"),
            })
        }
        "durationRound" => {
            let seconds = text.map_or(number as f64 / 1e9, |text| seconds_in(text).unwrap_or(0.0)).abs();
            let unit = ROUND_UNITS.iter().find(|(_, length)| seconds > *length);
            Some(unit.map_or("0s".into(), |(unit, length)| format!("{}{unit}", (seconds / length).floor())))
        }
        _ => None,
    }
}

fn seconds_in(text: &str) -> Option<f64> {
    let is_in_number = |c: char| c.is_ascii_digit() || c == '.';
    let (mut rest, mut seconds) = (text.trim_start_matches(['-', '+']), 0.0);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !is_in_number(c))?);
        let (unit, after) = after.split_at(after.find(is_in_number).unwrap_or(after.len()));
        seconds += number.parse::<f64>().ok()? * UNITS.iter().find(|(name, _)| *name == unit)?.1;
        rest = after;
    }
    Some(seconds)
}
