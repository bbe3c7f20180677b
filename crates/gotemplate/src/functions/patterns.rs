//! Functions that take a regular expression.

use std::rc::Rc;

use regex_lite::{NoExpand, Regex, RegexBuilder};

use crate::runtime::Runtime;
use crate::text::{Output, Text};
use crate::value::{STRINGS, Value};

/// A longer text is a whole file. A search in it in every pass would use up the steps that the template needs.
const MAX_SEARCHED_IN_PASSES: usize = 512;
const MAX_COMPILED_BYTES: usize = 1 << 17;
/// A search may take as long as the text times the pattern.
const BYTE_PAIRS_PER_STEP: usize = 32;
const STEPS_TO_COMPILE: usize = 64;

/// Go's syntax is the same but for Unicode classes, with which the result is unknown.
pub(super) fn compiled<'a>(pattern: &Value<'a>, searched: &str, runtime: &mut Runtime<'a>) -> Option<Rc<Regex>> {
    let pattern = pattern.as_str()?;
    if !runtime.is_exact() && searched.len() > MAX_SEARCHED_IN_PASSES {
        return None;
    }
    runtime.spend(searched.len().saturating_mul(pattern.len()) / BYTE_PAIRS_PER_STEP)?;
    if !runtime.patterns.contains_key(pattern) {
        runtime.spend(STEPS_TO_COMPILE + pattern.len())?;
        let regex = RegexBuilder::new(&with_braces_escaped(pattern)).size_limit(MAX_COMPILED_BYTES).build().ok()?;
        runtime.patterns.insert(pattern.into(), Rc::new(regex));
    }
    runtime.patterns.get(pattern).cloned()
}

/// To Go, a brace that opens no count is an ordinary character.
fn with_braces_escaped(pattern: &str) -> String {
    let mut parts = pattern.split('{');
    let mut escaped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_special = part.starts_with(|c: char| c.is_ascii_digit()) || escaped.ends_with('\\');
        escaped += if is_special { "{" } else { "\\{" };
        escaped += part;
    }
    escaped
}

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let (subject, result) = match (name, arguments) {
        ("regexFind", [pattern, subject]) => {
            let text = subject.as_str()?;
            (subject, compiled(pattern, text, runtime)?.find(text).map_or("", |found| found.as_str()).to_owned())
        }
        ("regexReplaceAll" | "regexReplaceAllLiteral", [pattern, subject, new]) => {
            let (text, new) = (subject.as_str()?, new.as_str()?);
            let pattern = compiled(pattern, text, runtime)?;
            for found in pattern.find_iter(text) {
                // Each match is a search of its own, and each `$` may repeat it.
                runtime.spend_bytes(text.len() / 8 + new.len() * (1 + found.len()))?;
            }
            let replaced = match name {
                "regexReplaceAllLiteral" => pattern.replace_all(text, NoExpand(new)),
                _ => pattern.replace_all(text, new),
            };
            (subject, replaced.into_owned())
        }
        _ => return None,
    };
    let original = subject.as_text()?;
    Some(if original.string == result {
        original.clone()
    } else {
        Text::new(result).made_from(subject.origin, Output::Converted)
    })
}

/// `regexFindAll` and `regexSplit`. A negative count stands for all.
pub(super) fn parts<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Value<'a>> {
    let [pattern, subject, count] = arguments else { return None };
    let (text, count) = (subject.as_str()?, usize::try_from(count.as_int()?).unwrap_or(usize::MAX));
    let pattern = compiled(pattern, text, runtime)?;
    let mut matches = Vec::new();
    for found in pattern.find_iter(text).take(count) {
        runtime.spend_bytes(text.len() / 8)?;
        matches.push(found);
    }
    let mut parts: Vec<&str> = Vec::new();
    if name == "regexFindAll" {
        parts.extend(matches.iter().map(|found| found.as_str()));
    } else if count > 0 {
        // An empty match at either end splits nothing off.
        matches.retain(|found| found.end() > 0 && found.start() < text.len());
        let mut start = 0;
        for found in matches.iter().take(count - 1) {
            parts.push(&text[start..found.start()]);
            start = found.end();
        }
        parts.push(&text[start..]);
    }
    runtime.lose(subject);
    Some(runtime.new_list(parts.into_iter().map(|part| subject.part(part))).typed(STRINGS))
}
