//! Durations, as Go, Prometheus and their relatives write them.

use crate::language::{Checked, Language, Mistake, choices, quoted};

pub(crate) const LANGUAGES: &[Language] = &[
    Language::parsed("go-duration", |text| GO.check(text), "a duration such as `30s` or `1h30m`"),
    Language::parsed("prometheus-duration", |text| PROMETHEUS.check(text), "a duration such as `30s` or `1d12h`"),
];

const SECOND: u128 = 1_000_000_000;
const DAY: u128 = 86_400 * SECOND;

/// Each unit, from the longest down, with its nanoseconds and the other words that people write for it.
const UNITS: [(&str, u128, &[&str]); 9] = [
    ("y", 365 * DAY, &["yr", "year"]),
    ("w", 7 * DAY, &["wk", "week"]),
    ("d", DAY, &["day"]),
    ("h", 3600 * SECOND, &["hr", "hour"]),
    ("m", 60 * SECOND, &["min", "minute"]),
    ("s", SECOND, &["sec", "second"]),
    ("ms", 1_000_000, &["msec", "millisecond"]),
    ("us", 1000, &["µs", "μs"]),
    ("ns", 1, &[]),
];

/// Go counts nanoseconds in 64 bits.
const MAX_NANOSECONDS: f64 = i64::MAX as f64;

pub(crate) const GO: Dialect<'_> = Dialect { units: &["h", "m", "s", "ms", "us", "ns"], is_strict: false };
pub(crate) const PROMETHEUS: Dialect<'_> = Dialect { units: &["y", "w", "d", "h", "m", "s", "ms"], is_strict: true };

pub(crate) struct Dialect<'a> {
    pub units: &'a [&'a str],
    /// It takes no sign and no fraction, and each unit once, from the longest down.
    pub is_strict: bool,
}

/// A number and the word after it. Both are slices of the text.
struct Term<'a> {
    number: &'a str,
    unit: &'a str,
}

impl Dialect<'_> {
    pub(crate) fn check(&self, text: &str) -> Checked {
        let unsigned = if self.is_strict { text } else { text.strip_prefix(['+', '-']).unwrap_or(text) };
        if unsigned == "0" {
            return Ok(());
        }
        let Some(terms) = terms(unsigned) else { return Err(Mistake::of_whole(text)) };
        let Some(reason) = self.objection(&terms, unsigned) else { return Ok(()) };
        Err(Mistake::in_part(text, unsigned, reason).replaced_by(self.respelt(&terms)))
    }

    fn objection(&self, terms: &[Term<'_>], text: &str) -> Option<String> {
        let takes = |unit: &str| self.units.contains(&if matches!(unit, "µs" | "μs") { "us" } else { unit });
        if let Some(term) = terms.iter().find(|term| !takes(term.unit)) {
            let units: Vec<&str> = self.units.iter().copied().filter(|unit| !matches!(*unit, "us" | "ns")).collect();
            return Some(match term.unit {
                "" => format!("{} needs a unit, such as {}", quoted(term.number), choices(&units)),
                unit => format!("the unit must be {}, but is {}", choices(&units), quoted(unit)),
            });
        }
        let lengths = terms.iter().filter_map(|term| nanoseconds_in(term.unit));
        let reason = if text.contains(char::is_whitespace) {
            "a duration has no spaces"
        } else if self.is_strict && text.contains('.') {
            "this duration takes no fraction"
        } else if self.is_strict && !lengths.is_sorted_by(|earlier, later| earlier > later) {
            "each unit must come once, from the longest down"
        } else if total(terms)? > MAX_NANOSECONDS {
            "a duration is at most 292 years"
        } else {
            return None;
        };
        Some(reason.into())
    }

    /// The same length of time in this dialect's units.
    fn respelt(&self, terms: &[Term<'_>]) -> Option<String> {
        let total = total(terms).filter(|total| *total <= MAX_NANOSECONDS)?;
        let longest_written = terms.iter().filter_map(|term| nanoseconds_in(term.unit)).max()?;
        let mut rest = total.round() as u128;
        let mut spelling = String::new();
        // `90 min` stays in minutes, as its author thought of it.
        for (unit, length, _) in UNITS {
            if self.units.contains(&unit) && length <= longest_written && rest >= length {
                spelling += &format!("{}{unit}", rest / length);
                rest %= length;
            }
        }
        if rest > 0 {
            return None;
        }
        Some(if spelling.is_empty() { "0s".into() } else { spelling })
    }
}

/// Reads more than any dialect takes, so that the meaning of `1 hour` is known.
fn terms(text: &str) -> Option<Vec<Term<'_>>> {
    let mut terms = Vec::new();
    let mut rest = text.trim_start();
    loop {
        let (number, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len()));
        number.parse::<f64>().ok()?;
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
        terms.push(Term { number, unit });
        rest = after.trim_start();
        if rest.is_empty() {
            return Some(terms);
        }
    }
}

fn nanoseconds_in(word: &str) -> Option<u128> {
    // It stands for a month as often as for a minute.
    if word == "M" {
        return None;
    }
    let word = word.to_lowercase();
    let singular = word.strip_suffix('s').unwrap_or(&word);
    let is_named = |unit: &str, others: &[&str]| unit == word || others.contains(&&*word) || others.contains(&singular);
    UNITS.iter().find(|(unit, _, others)| is_named(unit, others)).map(|(_, length, _)| *length)
}

fn total(terms: &[Term<'_>]) -> Option<f64> {
    terms.iter().map(|term| Some(term.number.parse::<f64>().ok()? * nanoseconds_in(term.unit)? as f64)).sum()
}
