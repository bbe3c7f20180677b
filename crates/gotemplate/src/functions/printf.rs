//! Go's `printf`, for the common verbs, and how Go prints a collection.

use super::strings::quoted;
use crate::runtime::Runtime;
use crate::text::{Output, Text};
use crate::value::{Data, Value};

const MAX_DIGITS: usize = 64;
/// A mapping may have been written into itself.
const MAX_PRINTED_LEVELS: usize = 32;

/// What an action prints, even for a collection that it has not serialised: `map[cpu:1]`, `[a b]`.
pub(crate) fn printed_in_full<'a>(value: &Value<'a>, runtime: &mut Runtime<'a>) -> Text<'a> {
    let is_followed = value.collection_id().is_some() && !runtime.is_audited();
    match is_followed.then(|| in_go_notation(value, 0, runtime)).flatten() {
        Some(string) => Text::new(string).made_from(value.origin, Output::Converted),
        None => value.printed(),
    }
}

fn in_go_notation<'a>(value: &Value<'a>, depth: usize, runtime: &mut Runtime<'a>) -> Option<String> {
    if value.collection_id().is_none() {
        runtime.inspect(value);
        let text = Some(value.formatted()).filter(|text| !text.is_vague)?;
        return runtime.spend_on(&text).map(|()| text.string);
    }
    let mut parts = Vec::new();
    for (name, child) in runtime.children(value).filter(|_| depth < MAX_PRINTED_LEVELS)? {
        let child = in_go_notation(&child, depth + 1, runtime)?;
        parts.push(if value.is_list() { child } else { format!("{name}:{child}") });
    }
    Some(format!("{}[{}]", if value.is_list() { "" } else { "map" }, parts.join(" ")))
}

pub(super) fn printf<'a>(mut format: &str, arguments: &[Value<'a>]) -> Option<Text<'a>> {
    let mut text = Text::default();
    let mut arguments = arguments.iter();
    while let Some((literal, rest)) = format.split_once('%') {
        text.string += literal;
        let (flags, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let verb = rest.chars().next()?;
        format = &rest[verb.len_utf8()..];
        match verb {
            '%' => text.string.push('%'),
            _ => text.append(&format_one(flags, verb, arguments.next()?)?),
        }
    }
    text.string += format;
    arguments.next().is_none().then_some(text)
}

/// `flags` are the digits and the dot between `%` and the verb.
fn format_one<'a>(flags: &str, verb: char, argument: &Value<'a>) -> Option<Text<'a>> {
    let digit_count = |written: &str| written.parse().ok().filter(|count: &usize| *count <= MAX_DIGITS);
    let converted = |string: String| Text::new(string).made_from(argument.origin, Output::Converted);
    Some(match (flags, verb, &argument.data) {
        ("", 'q', Data::Text(_) | Data::Unknown) => quoted(&argument.printed()),
        (_, _, Data::Unknown | Data::Input(..) | Data::Built(_)) => argument.printed(),
        ("", 'v', _) | ("", 's', Data::Text(_)) | ("", 'd', Data::Int(_)) | ("", 't', Data::Bool(_)) => {
            argument.formatted()
        }
        (_, 'd', Data::Int(number)) if flags.starts_with('0') => {
            let width = digit_count(flags)?;
            converted(format!("{number:0width$}"))
        }
        (_, 'f', Data::Float(number)) => {
            let precision = if flags.is_empty() { 6 } else { digit_count(flags.strip_prefix('.')?)? };
            converted(format!("{number:.precision$}"))
        }
        ("", 's' | 'd' | 'q', Data::Float(_) | Data::Bool(_)) | ("", 'd', Data::Text(_)) => garbled(verb, argument)?,
        _ => argument.made_unknown().printed(),
    })
}

/// What Go prints when the verb does not fit the type: `%!d(float64=3)`.
fn garbled<'a>(verb: char, argument: &Value<'a>) -> Option<Text<'a>> {
    let printed = argument.printed();
    let complaint = Text::new(format!("%!{verb}({}={})", argument.kind()?.go_name(), printed.string));
    let output = if argument.is_derived { Output::Converted } else { Output::Garbled(verb) };
    Some(Text { is_vague: printed.is_vague, ..complaint.made_from(argument.origin, output) })
}
