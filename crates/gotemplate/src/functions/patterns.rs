//! Functions that take a regular expression.

use regex_lite::{NoExpand, Regex, RegexBuilder};

use crate::runtime::Runtime;
use crate::text::{Output, Text};
use crate::value::Value;

/// A longer text is a whole file, and a search in it would use up the steps that the rest of the template needs.
const LONGEST_SEARCHED: usize = 512;
const MAX_COMPILED_BYTES: usize = 1 << 14;
/// A search may take as long as the text times the compiled pattern.
const STEPS_PER_SEARCHED_BYTE: usize = 4;
const STEPS_TO_COMPILE: usize = 64;

/// Go's syntax is the same but for Unicode classes, with which the result is unknown.
pub(super) fn compiled<'a>(pattern: &Value<'a>, searched: &str, runtime: &mut Runtime<'a>) -> Option<Regex> {
    let pattern = pattern.as_str().filter(|_| searched.len() <= LONGEST_SEARCHED)?;
    runtime.spend(STEPS_TO_COMPILE + pattern.len() + searched.len().saturating_mul(STEPS_PER_SEARCHED_BYTE))?;
    RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build().ok()
}

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let (subject, result) = match (name, arguments) {
        ("regexFind" | "mustRegexFind", [pattern, subject]) => {
            let text = subject.as_str()?;
            (subject, compiled(pattern, text, runtime)?.find(text).map_or("", |found| found.as_str()).to_owned())
        }
        ("regexReplaceAll" | "mustRegexReplaceAll" | "regexReplaceAllLiteral", [pattern, subject, new]) => {
            let (text, new) = (subject.as_str()?, new.as_str()?);
            // Each match is a search of its own, and may add the whole replacement.
            runtime.spend_bytes(text.len().saturating_mul(text.len() + new.len()))?;
            let pattern = compiled(pattern, text, runtime)?;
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
