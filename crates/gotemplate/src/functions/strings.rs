//! Functions that give a string.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::collections::counted;
use super::predicates::{kind_name, type_name};
use super::printf::{formatted, printed_in_full, printf};
use super::{durations, encodings, lists, paths, patterns, words};
use crate::failure::FailureKind;
use crate::runtime::Runtime;
use crate::text::Text;
use crate::value::Value;

/// `trimAll` takes as long as the text times the characters to remove.
const MAX_TRIMMED_CHARACTERS: usize = 128;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    match (name, arguments) {
        ("quote" | "squote" | "cat", _) => {
            let texts = arguments.iter().filter(|it| !it.is_nil()).map(|it| printed_in_full(it, runtime));
            let texts = texts.map(|text| match name {
                "quote" => quoted(&text),
                "squote" => text.edited([(0..0, "'"), (text.string.len()..text.string.len(), "'")]),
                _ => text,
            });
            joined(texts.collect(), " ", runtime)
        }
        ("toString", [subject]) => Some(formatted(subject, runtime)),
        ("print", _) => Some(print(arguments, runtime)),
        ("println", _) => {
            let mut text = joined(arguments.iter().map(|it| formatted(it, runtime)).collect(), " ", runtime)?;
            text.string.push('\n');
            Some(text)
        }
        ("printf", [format, arguments @ ..]) => printf(format.as_str()?, arguments, runtime),
        ("join", [_, single]) if !single.is_list() && single.kind().is_some() => Some(printed_in_full(single, runtime)),
        ("join", [separator, list]) => {
            joined(lists::texts(list, runtime)?.iter().map(Value::printed).collect(), separator.as_str()?, runtime)
        }
        ("repeat", [count, subject]) => {
            let (count, text) = (usize::try_from(count.as_int()?).ok()?, subject.as_str()?);
            runtime.spend_bytes(count.checked_mul(text.len())?)?;
            Some(Text::new(text.repeat(count)))
        }
        ("seq", _) => sequence(&arguments.iter().map(Value::as_int).collect::<Option<Vec<_>>>()?, runtime),
        ("hello", []) => Some(Text::new("Hello!")),
        ("duration" | "durationRound", [subject]) => durations::call(name, subject).map(Text::new),
        ("urlJoin", [parts]) if !runtime.is_audited() => paths::url_join(parts, runtime).map(Text::new),
        ("html" | "js" | "urlquery", _) => {
            encodings::call(name, Value::from(print(arguments, runtime)).as_str()?).map(Text::new)
        }
        ("fail", [message]) if runtime.is_exact() => {
            let refusal = FailureKind::Refused { input: None, message: message.printed().string.into() };
            runtime.fail(refusal).or(Some(Text::default()))
        }
        ("kindOf", [subject]) => kind_name(subject).map(Text::new),
        ("typeOf", [subject]) => type_name(subject).map(Text::new),
        ("fail", _) => Some(Text::default()),
        ("indent" | "nindent", [width, subject]) => {
            let width = usize::try_from(width.as_int()?).ok()?;
            indented(&subject.as_string_argument()?, width, name == "nindent", runtime)
        }
        (
            "trim" | "trimPrefix" | "trimSuffix" | "trimAll" | "trimall" | "trunc" | "substr",
            [options @ .., subject],
        ) => {
            let text = subject.as_string_argument()?;
            let kept = kept_part(name, options, &text)?;
            let start = kept.as_ptr().addr() - text.string.as_ptr().addr();
            Some(text.slice(start..start + kept.len()))
        }
        ("replace", [old, new, subject]) => replaced(&known_text(subject)?, old.as_str()?, new.as_str()?, runtime),
        ("b64enc", [subject]) => known_text(subject).map(|text| text.recast(BASE64_STANDARD.encode(&text.string))),
        ("lower" | "upper" | "title", [subject]) => {
            let text = known_text(subject)?;
            let string = words::call(name, &[], &text.string)?;
            // Outside ASCII the length could change, and with it the marks.
            Some(if text.string.is_ascii() { Text { string, ..text } } else { Text::new(string) })
        }
        _ => patterns::call(name, arguments, runtime).or_else(|| {
            let (subject, options) = arguments.split_last()?;
            let text = subject.as_str()?;
            let string = words::call(name, options, text).or_else(|| encodings::call(name, text));
            string.or_else(|| paths::call(name, text)).map(Text::new)
        }),
    }
}

/// `seq` counts from 1 unless it is told otherwise, and includes its end.
fn sequence<'a>(numbers: &[i64], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let (start, step, end) = match *numbers {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return Some(Text::default()),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = counted(start, end.checked_add(direction)?, step.unwrap_or(direction), runtime)?;
    Some(Text::new(numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")))
}

/// A string that has no holes, for functions that could cut a hole in two.
fn known_text<'a>(subject: &Value<'a>) -> Option<Text<'a>> {
    subject.as_string_argument().filter(|text| !text.is_vague)
}

pub(super) fn quoted<'a>(text: &Text<'a>) -> Text<'a> {
    let escapes: Vec<_> =
        text.string.char_indices().filter_map(|(at, c)| Some((at..at + c.len_utf8(), go_escape(c)?))).collect();
    let escapes = escapes.iter().map(|(span, escape)| (span.clone(), escape.as_str()));
    let end = text.string.len();
    text.edited([(0..0, "\"")].into_iter().chain(escapes).chain([(end..end, "\"")]))
}

fn go_escape(c: char) -> Option<String> {
    let is_invisible = matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    match c {
        '"' | '\\' => Some(format!("\\{c}")),
        '\x07'..='\r' => Some(format!("\\{}", char::from(b"abtnvfr"[c as usize - 7]))),
        '\0'..='\x1f' | '\x7f' => Some(format!("\\x{:02x}", c as u32)),
        ' '..='~' => None,
        _ if is_invisible || c.is_control() || c.is_whitespace() => Some(format!("\\u{:04x}", c as u32)),
        _ => None,
    }
}

/// Go puts a space between two arguments if neither is a string.
fn print<'a>(arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Text<'a> {
    let mut text = Text::default();
    for (index, argument) in arguments.iter().enumerate() {
        if index > 0 && !argument.may_be_text() && !arguments[index - 1].may_be_text() {
            text.string.push(' ');
        }
        text.append(&formatted(argument, runtime));
    }
    text
}

fn joined<'a>(items: Vec<Text<'a>>, separator: &str, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let mut items = items.into_iter();
    let mut text = items.next().unwrap_or_default();
    for item in items {
        runtime.spend_bytes(separator.len())?;
        runtime.spend_on(&item)?;
        text.string += separator;
        text.append(&item);
    }
    Some(text)
}

fn indented<'a>(text: &Text<'a>, width: usize, on_new_line: bool, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let line_count = 1 + text.string.matches('\n').count();
    runtime.spend_bytes(width.checked_mul(line_count)?)?;
    let break_and_spaces = format!("\n{}", " ".repeat(width));
    let spaces = &break_and_spaces[1..];
    let first_line = (0..0, if on_new_line { &break_and_spaces } else { spaces });
    let later_lines = text.string.match_indices('\n').map(|(at, _)| (at + 1..at + 1, spaces));
    Some(text.edited([first_line].into_iter().chain(later_lines)))
}

/// The slice of a text that one of the trimming functions leaves.
fn kept_part<'t>(name: &str, options: &[Value<'_>], text: &'t Text<'_>) -> Option<&'t str> {
    let string = text.string.as_str();
    match (name, options) {
        ("trim", []) => Some(string.trim()),
        ("trimPrefix", [prefix]) => Some(string.strip_prefix(prefix.as_str()?).unwrap_or(string)),
        ("trimSuffix", [suffix]) => Some(string.strip_suffix(suffix.as_str()?).unwrap_or(string)),
        // The others could cut a hole in two.
        _ if text.is_vague => None,
        ("trimAll" | "trimall", [characters]) => {
            let characters = characters.as_str().filter(|characters| characters.len() < MAX_TRIMMED_CHARACTERS)?;
            Some(string.trim_matches(|c| characters.contains(c)))
        }
        ("substr", [start, end]) => {
            let end = usize::try_from(end.as_int()?).map_or(string.len(), |end| end.min(string.len()));
            string.get(usize::try_from(start.as_int()?).unwrap_or(0)..end)
        }
        ("trunc", [length]) => {
            let length = length.as_int()?;
            let kept = string.len().min(length.unsigned_abs() as usize);
            if length >= 0 { string.get(..kept) } else { string.get(string.len() - kept..) }
        }
        _ => None,
    }
}

fn replaced<'a>(text: &Text<'a>, old: &str, new: &str, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    runtime.spend_bytes(text.string.matches(old).count().checked_mul(new.len())?)?;
    Some(text.edited(text.string.match_indices(old).map(|(at, _)| (at..at + old.len(), new))))
}
