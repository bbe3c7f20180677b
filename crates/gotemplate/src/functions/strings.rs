//! Functions that give a string.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::predicates::{kind_name, type_name};
use super::printf::printf;
use crate::runtime::Runtime;
use crate::text::Text;
use crate::value::Value;

/// `trimAll` takes as long as the text times the characters to remove, so there may only be fewer than this.
const TRIMMED_CHARACTERS_LIMIT: usize = 64;

pub(super) fn call<'a>(name: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    match (name, arguments) {
        ("quote" | "squote", [subject]) if subject.is_nil() => Some(Text::default()),
        ("quote", [subject]) => Some(quoted(&subject.printed())),
        ("squote", [subject]) => {
            let text = subject.printed();
            let end = text.string.len();
            Some(text.edited([(0..0, "'"), (end..end, "'")]))
        }
        ("toString", [subject]) => Some(subject.formatted()),
        ("print", _) => Some(print(arguments)),
        ("printf", [format, arguments @ ..]) => printf(format.as_str()?, arguments),
        ("cat", _) => joined(arguments, " ", runtime),
        ("join", [_, single]) if single.is_nil() || single.as_text().is_some() => Some(single.printed()),
        ("join", [separator, list]) => joined(&runtime.items(list)?, separator.as_str()?, runtime),
        ("kindOf", [subject]) => kind_name(subject).map(Text::new),
        ("typeOf", [subject]) => type_name(subject).map(Text::new),
        ("fail", _) => Some(Text::default()),
        ("indent" | "nindent", [width, subject]) => {
            let width = usize::try_from(width.as_int()?).ok()?;
            indented(&subject.as_string_argument()?, width, name == "nindent", runtime)
        }
        ("trim" | "trimPrefix" | "trimSuffix" | "trimAll" | "trunc", [options @ .., subject]) => {
            let text = subject.as_string_argument()?;
            let kept = kept_part(name, options, &text)?;
            let start = kept.as_ptr().addr() - text.string.as_ptr().addr();
            Some(text.slice(start..start + kept.len()))
        }
        ("replace", [old, new, subject]) => replaced(&known_text(subject)?, old.as_str()?, new.as_str()?, runtime),
        ("lower" | "upper", [subject]) => {
            // Outside ASCII the length could change, and with it the marks.
            let mut text = known_text(subject).filter(|text| text.string.is_ascii())?;
            if name == "lower" {
                text.string.make_ascii_lowercase()
            } else {
                text.string.make_ascii_uppercase()
            }
            Some(text)
        }
        ("b64enc", [subject]) => known_text(subject).map(|text| text.recast(BASE64_STANDARD.encode(&text.string))),
        ("title", [subject]) => {
            let mut text = known_text(subject).filter(|text| text.string.is_ascii())?;
            let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let before = std::iter::once(' ').chain(text.string.chars());
            let capital = |(before, c): (char, char)| if is_in_word(before) { c } else { c.to_ascii_uppercase() };
            text.string = before.zip(text.string.chars()).map(capital).collect();
            Some(text)
        }
        _ => super::patterns::call(name, arguments, runtime),
    }
}

/// A string that has no holes, for functions that could cut a hole in two.
fn known_text<'a>(subject: &Value<'a>) -> Option<Text<'a>> {
    subject.as_string_argument().filter(|text| !text.is_vague)
}

pub(super) fn quoted<'a>(text: &Text<'a>) -> Text<'a> {
    let escapes = text.string.match_indices(['"', '\\', '\n', '\r']).map(|(at, found)| {
        let escape = match found {
            "\"" => "\\\"",
            "\\" => "\\\\",
            "\n" => "\\n",
            _ => "\\r",
        };
        (at..at + 1, escape)
    });
    let end = text.string.len();
    text.edited([(0..0, "\"")].into_iter().chain(escapes).chain([(end..end, "\"")]))
}

/// Go puts a space between two arguments if neither is a string.
fn print<'a>(arguments: &[Value<'a>]) -> Text<'a> {
    let mut text = Text::default();
    for (index, argument) in arguments.iter().enumerate() {
        if index > 0 && !argument.may_be_text() && !arguments[index - 1].may_be_text() {
            text.string.push(' ');
        }
        text.append(&argument.formatted());
    }
    text
}

fn joined<'a>(items: &[Value<'a>], separator: &str, runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let mut text = Text::default();
    for (index, item) in items.iter().filter(|item| !item.is_nil()).enumerate() {
        let item = item.printed();
        runtime.spend_bytes(separator.len())?;
        runtime.spend_on(&item)?;
        if index > 0 {
            text.string += separator;
        }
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
        ("trimAll", [characters]) => {
            let characters = characters.as_str().filter(|characters| characters.len() < TRIMMED_CHARACTERS_LIMIT)?;
            Some(string.trim_matches(|c| characters.contains(c)))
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
    if old.is_empty() {
        return None;
    }
    runtime.spend_bytes(text.string.matches(old).count().checked_mul(new.len())?)?;
    Some(text.edited(text.string.match_indices(old).map(|(at, _)| (at..at + old.len(), new))))
}
