//! Says in words what a schema's pattern asks, so that a message need not show a regular expression.
//!
//! [`explain`] knows the common patterns of CRDs, and what was likely meant. [`misfit`] is for any other.

mod misfit;

pub use misfit::{Misfit, misfit};

use crate::duration::Dialect;
use crate::language::{Mistake, choices, quoted, stray_character};
use crate::quantity::QUANTITY;
use crate::spelling::nearest;

/// How the patterns that `controller-gen` writes for a quantity begin.
const QUANTITY_START: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]";
const DNS_LABEL: &str = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

/// Why `text` does not match `pattern`. It always has a reason. `None` if the pattern is not of a known kind.
///
/// The pattern may ask for more than is understood here, so try a replacement against it before offering it.
pub fn explain(pattern: &str, text: &str) -> Option<Mistake> {
    let pattern = pattern.strip_prefix("^$|").unwrap_or(pattern);
    let (checked, description) = if pattern.starts_with(QUANTITY_START) {
        (QUANTITY.check(text), QUANTITY.description)
    } else if let Some((units, is_strict)) = duration_units(pattern) {
        (Dialect { units: &units, is_strict }.check(text), "a duration such as `30s`")
    } else {
        return missing_prefix(pattern, text).or_else(|| misshapen_name(pattern, text));
    };
    let mut mistake = checked.err().unwrap_or_else(|| Mistake::of_whole(text));
    mistake.reason.get_or_insert_with(|| format!("{} is not {description}", quoted(text)));
    Some(mistake)
}

/// The units of a pattern for durations, from the longest down, and whether it is strict as Prometheus is.
fn duration_units(pattern: &str) -> Option<(Vec<&'static str>, bool)> {
    const UNITS: [&str; 9] = ["y", "w", "d", "h", "m", "s", "ms", "us", "ns"];

    let words: Vec<&str> = pattern.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has_only_units = words.iter().all(|word| UNITS.contains(word) || *word == "µs");
    if !pattern.starts_with('^') || !pattern.contains("[0-9]") || !has_only_units || !words.contains(&"s") {
        return None;
    }
    Some((UNITS.into_iter().filter(|unit| words.contains(unit)).collect(), !pattern.contains('.')))
}

/// For `^oci://.*$`, `^https?://` and `^(http|https|ssh)://.+$`.
fn missing_prefix(pattern: &str, text: &str) -> Option<Mistake> {
    let (schemes, rest) = pattern.strip_prefix('^')?.split_once("://")?;
    if !matches!(rest, "" | ".*" | ".+" | ".*$" | ".+$") {
        return None;
    }
    let schemes = schemes.trim_matches(['(', ')']).replace("https?", "http|https");
    if !schemes.chars().all(|c| c.is_ascii_alphanumeric() || c == '|') {
        return None;
    }
    let prefixes: Vec<String> = schemes.split('|').map(|scheme| format!("{scheme}://")).collect();
    let meant = match (text.split_once("://"), prefixes.as_slice()) {
        (Some((scheme, rest)), _) => nearest(scheme, schemes.split('|')).map(|scheme| format!("{scheme}://{rest}")),
        (None, [only]) if text.contains('/') => Some(format!("{only}{text}")),
        (None, _) => None,
    };
    Some(Mistake::new(0..text.len(), format!("the address must begin with {}", choices(&prefixes))).replaced_by(meant))
}

/// For DNS labels, subdomains and hosts with a wildcard.
fn misshapen_name(pattern: &str, text: &str) -> Option<Mistake> {
    let body = pattern.strip_prefix('^')?.strip_suffix('$')?;
    let (body, name) = match body.strip_prefix(r"(\*\.)?") {
        Some(body) => (body, text.strip_prefix("*.").unwrap_or(text)),
        None => (body, text),
    };
    let marks: &[&str] = match body.strip_prefix(DNS_LABEL)? {
        "" => &["-"],
        more if more == format!(r"(\.{DNS_LABEL})*") => &["-", "."],
        _ => return None,
    };
    let is_allowed =
        |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.iter().any(|mark| mark.contains(c));
    let reason = match stray_character(name, is_allowed) {
        Some(stray) => format!("a name has small letters, digits and {}, but not {}", choices(marks), quoted(stray)),
        None => "a name and each of its parts must begin and end with a letter or digit".into(),
    };
    let tidied = text.trim().to_lowercase().replace(['_', ' '], "-");
    Some(Mistake::new(0..text.len(), reason).replaced_by(if tidied == text { None } else { Some(tidied) }))
}
