//! Finds the characters of a name in its file, and the forms that it had on its way into an object.

use std::sync::Arc;

use yamlens_deploy::references::{Form, Name, Written};
use yamlens_model::Span;
use yamlens_model::value::{FileRange, Step, Value};
use yamlens_workspace::Lookup;

/// What is written where a name comes from, without quotes.
pub(crate) struct Spelling {
    pub at: FileRange,
    pub text: String,
}

pub(crate) fn whole(value: &Arc<Value>) -> Written {
    Written { name: Name::of(value), value: value.clone(), form: Form::Whole }
}

/// `None` if the name is not written as such.
pub(crate) fn of(name: &Written, lookup: &Lookup<'_>) -> Option<Spelling> {
    let Spelling { at, text } = unquoted(name.at(), lookup)?;
    let part = match &name.form {
        Form::Implied => return None,
        Form::Whole | Form::Key => 0..text.len(),
        Form::Part(part) if name.value.text() == Some(&text) => part.clone(),
        // A variable or an escape has moved it.
        Form::Part(_) => match &words_in(&text, name.name.known()?)[..] {
            [only] => only.clone(),
            _ => return None,
        },
    };
    let span = at.span.start + part.start..at.span.start + part.end;
    Some(Spelling { at: FileRange { span, ..at }, text: text[part].into() })
}

/// Within another scalar, the quotes may be escaped.
pub(crate) fn unquoted(at: FileRange, lookup: &Lookup<'_>) -> Option<Spelling> {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let file = lookup.read(&at.file).ok()?;
    let after_quote = file.get(at.span.clone())?.trim_start_matches(QUOTES);
    let (start, text) = (at.span.end - after_quote.len(), after_quote.trim_end_matches(QUOTES));
    if text.is_empty() {
        return None;
    }
    Some(Spelling { at: FileRange { file: at.file, span: start..start + text.len() }, text: text.into() })
}

/// Where a word stands in a text, other than as a part of a longer name.
pub(crate) fn words_in(text: &str, word: &str) -> Vec<Span> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let spans = text.match_indices(word).map(|(start, _)| start..start + word.len());
    spans
        .filter(|span| !text[..span.start].ends_with(is_in_name) && !text[span.end..].starts_with(is_in_name))
        .collect()
}

/// An alias has the place of its anchor, but stands under a key of its own.
pub(crate) fn is_same_place(a: &Written, b: &Written) -> bool {
    let is_same_part = match (&a.form, &b.form) {
        (Form::Whole | Form::Implied, Form::Whole | Form::Implied) => true,
        (Form::Key, Form::Key) => a.name == b.name,
        (a, b) => a == b,
    };
    is_same_part && a.at() == b.at() && a.value.origin.key == b.value.origin.key
}

/// The value, and all that it has replaced, the latest first.
pub(crate) fn versions(value: &Arc<Value>) -> Vec<Arc<Value>> {
    let mut all = vec![value.clone()];
    let mut next = 0;
    while let Some(value) = all.get(next).cloned() {
        for step in value.origin.steps() {
            if let Step::Replaced(earlier) = step
                && !all.iter().any(|known| Arc::ptr_eq(known, earlier))
            {
                all.push(earlier.clone());
            }
        }
        next += 1;
    }
    all
}

/// The name, and the other places where it was written before a patch wrote it again.
pub(crate) fn history(name: &Written) -> Vec<Written> {
    let mut all = vec![name.clone()];
    if name.value.origin.steps().next().is_none() {
        return all;
    }
    for value in &versions(&name.value)[1..] {
        let earlier = match name.form {
            Form::Key => Written { value: value.clone(), ..name.clone() },
            Form::Whole if whole(value).original() == name.original() => whole(value),
            Form::Part(_) if value.text() == name.value.text() => Written { value: value.clone(), ..name.clone() },
            _ => continue,
        };
        if !all.iter().any(|known| is_same_place(known, &earlier)) {
            all.push(earlier);
        }
    }
    all
}

/// A name with the prefixes and suffixes that it has at some step of a build.
#[derive(Clone, PartialEq)]
pub(crate) struct Stage {
    pub text: String,
    /// Where the written name begins in it.
    pub offset: usize,
}

/// From the written name to the final one.
pub(crate) fn stages(name: &Written) -> Vec<Stage> {
    if name.form != Form::Whole {
        return name.name.known().map(|text| Stage { text: text.into(), offset: 0 }).into_iter().collect();
    }
    let mut stages: Vec<Stage> = Vec::new();
    let versions = versions(&name.value);
    let own = versions.iter().rev().filter(|value| value.origin.range() == name.value.origin.range());
    for text in own.filter_map(|value| value.text()) {
        let offset = match stages.last() {
            Some(last) => text.find(&last.text).map(|added| last.offset + added),
            None => Some(0),
        };
        stages.extend(offset.map(|offset| Stage { text: text.into(), offset }));
    }
    stages
}
