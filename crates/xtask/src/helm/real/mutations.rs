//! The slips that people make in a chart. Each changes one line.

use fastrand::Rng;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) enum Kind {
    Value,
    Indent,
    FieldName,
    Quoting,
    /// The name of a value, a function or a named template.
    Reference,
}

pub(super) const KINDS: [Kind; 5] = [Kind::Value, Kind::Indent, Kind::FieldName, Kind::Quoting, Kind::Reference];

/// The line with a slip of this kind, if it has a place for one.
pub(super) fn mutated(line: &str, kind: Kind, is_in_values: bool, rng: &mut Rng) -> Option<String> {
    if line.trim().is_empty() || line.trim_start().starts_with('#') {
        return None;
    }
    match (kind, is_in_values) {
        (Kind::Value, true) => with_other_value(line, rng),
        (Kind::Quoting, true) => with_value_requoted(line),
        (Kind::Quoting, false) => with_action_requoted(line, rng),
        (Kind::Indent, _) => with_other_width(line, rng).or_else(|| shifted(line, rng)),
        (Kind::FieldName, _) => with_word_misspelt(line, key_start(line)?, rng),
        (Kind::Reference, false) => with_reference_misspelt(line, rng),
        (Kind::Value, false) | (Kind::Reference, true) => None,
    }
}

/// A line's text up to its value, and that value, if it is all on the line.
fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split(" #").next()?.split_once(": ")?;
    let value = value.trim();
    (!value.is_empty() && !value.starts_with(['|', '>', '&', '*'])).then_some((key, value))
}

fn with_other_value(line: &str, rng: &mut Rng) -> Option<String> {
    let (key, value) = key_and_value(line)?;
    let others: &[&str] = match value {
        "{}" => &["[a]", "{a: 1}", "{a: true}", "a"],
        "[]" => &["{a: b}", "[1]", "[{a: b}]", "a"],
        "true" | "false" => &["maybe", "1", "{a: b}"],
        _ if value.parse::<f64>().is_ok() => &["many", "1.5", "-1", "10000000", "true", "[1]"],
        _ => &["8080", "true", "1.10", "'*/5'", "'a: b'", "Not_Valid!", "[a]", "{a: b}"],
    };
    Some(format!("{key}: {}", rng.choice(others)?))
}

fn with_value_requoted(line: &str) -> Option<String> {
    let (key, value) = key_and_value(line)?;
    let is_typed = |text: &str| text.parse::<f64>().is_ok() || matches!(text, "true" | "false");
    match value.trim_matches(['"', '\'']) {
        _ if is_typed(value) => Some(format!("{key}: \"{value}\"")),
        bare if is_typed(bare) => Some(format!("{key}: {bare}")),
        _ => None,
    }
}

fn with_action_requoted(line: &str, rng: &mut Rng) -> Option<String> {
    if line.contains(" | quote") {
        return Some(line.replacen(" | quote", "", 1));
    }
    if line.contains("toYaml") && rng.bool() {
        return Some(line.replacen("toYaml", "quote", 1));
    }
    let (key, value) = key_and_value(line)?;
    match value.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(bare) => Some(format!("{key}: {bare}")),
        None if value.starts_with("{{ ") => Some(format!("{key}: {} | quote }}}}", value.strip_suffix(" }}")?)),
        None => with_value_requoted(line),
    }
}

/// Changes the argument of `indent` or `nindent`.
fn with_other_width(line: &str, rng: &mut Rng) -> Option<String> {
    let (before, rest) = line.split_once("indent ")?;
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let width: usize = rest[..rest.len() - after.len()].parse().ok()?;
    Some(format!("{before}indent {}{after}", width.checked_add_signed(rng.choice([-4, -2, -2, 2])?)?))
}

fn shifted(line: &str, rng: &mut Rng) -> Option<String> {
    match rng.usize(..3) {
        _ if line.trim_start().starts_with("{{") => None,
        0 => Some(format!("  {line}")),
        1 => line.strip_prefix(' ').map(String::from),
        _ => line.strip_prefix("  ").map(String::from),
    }
}

fn key_start(line: &str) -> Option<usize> {
    let content = line.trim_start_matches([' ', '-']);
    let (key, _) = content.split_once(':')?;
    key.chars().all(|c| c.is_ascii_alphabetic()).then_some(line.len() - content.len())
}

fn with_reference_misspelt(line: &str, rng: &mut Rng) -> Option<String> {
    let leads = [".Values.", "include \"", "template \"", "| "].into_iter();
    let starts: Vec<usize> = leads.filter_map(|lead| Some(line.find(lead)? + lead.len())).collect();
    with_word_misspelt(line, rng.choice(starts).filter(|_| line.contains("{{"))?, rng)
}

/// Swaps two neighbouring letters of the word that begins at `start`, or drops one.
fn with_word_misspelt(line: &str, start: usize, rng: &mut Rng) -> Option<String> {
    let length = line[start..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let at = start + rng.choice(1..length.saturating_sub(1))?;
    let mut bytes = line.as_bytes().to_vec();
    if rng.bool() {
        bytes.swap(at, at + 1);
    } else {
        bytes.remove(at);
    }
    String::from_utf8(bytes).ok()
}
