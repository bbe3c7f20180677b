//! Flux's `${NAME}` and `${NAME:=default}`.

use super::Variables;
use crate::Span;

/// Where each `${…}` stands in a text. Flux turns `$$` into a `$` that starts nothing.
pub(crate) fn references(text: &str) -> Vec<Span> {
    let (mut references, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find('$').map(|distance| at + distance) {
        at = start + 1;
        if text[at..].starts_with('$') {
            at += 1;
        } else if text[at..].starts_with('{') {
            let Some(length) = text[at..].find('}') else { break };
            at += length + 1;
            references.push(start..at);
        }
    }
    references
}

/// The name in a reference, and what follows it before the closing brace.
pub(crate) fn parts(reference: &str) -> (&str, &str) {
    let inside = &reference[2..reference.len() - 1];
    inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inside.len()))
}

/// The text with its variables filled in. `None` if any of them is not known.
pub(crate) fn filled(text: &str, variables: &Variables) -> Option<String> {
    let (mut filled, mut copied) = (String::new(), 0);
    for span in references(text) {
        let (name, rest) = parts(&text[span.clone()]);
        let default = [":=", ":-", "="].iter().find_map(|operator| rest.strip_prefix(operator));
        if (default.is_none() && !rest.is_empty()) || rest.contains('$') {
            return None;
        }
        let value = match variables.values.get(name) {
            Some(value) if value.is_empty() => default.unwrap_or_default(),
            Some(value) => value,
            None => default.filter(|_| !variables.has_unseen)?,
        };
        filled += &text[copied..span.start];
        filled += value;
        copied = span.end;
    }
    Some(filled + &text[copied..])
}
