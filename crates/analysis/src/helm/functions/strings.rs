//! Functions that give a string.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::collections::items;
use super::printf::printf;
use super::serialise::serialise;
use crate::helm::datum::{Data, Datum};
use crate::helm::store::Store;
use crate::helm::text::Text;

pub(super) fn call<'a>(name: &str, arguments: &[Datum<'a>], store: &mut Store<'a>) -> Option<Text<'a>> {
    arguments.iter().filter_map(Datum::as_text).try_for_each(|text| store.spend_on(text))?;
    match (name, arguments) {
        ("quote" | "squote", [subject]) if subject.is_nil() => Some(Text::default()),
        ("quote", [subject]) => Some(quoted(&subject.printed())),
        ("squote", [subject]) => {
            let text = subject.printed();
            Some(text.edited([(0..0, "'"), (text.string.len()..text.string.len(), "'")]))
        }
        ("toString", [subject]) => Some(formatted(subject)),
        ("print", _) => {
            let mut text = Text::default();
            for (index, argument) in arguments.iter().enumerate() {
                let is_text = |argument: &Datum<'_>| matches!(argument.data, Data::Text(_) | Data::Unknown);
                text.string +=
                    if index > 0 && !is_text(argument) && !is_text(&arguments[index - 1]) { " " } else { "" };
                text.append(&formatted(argument));
            }
            Some(text)
        }
        ("printf", [format, arguments @ ..]) => printf(format.as_str()?, arguments),
        ("cat", _) => joined(arguments, " ", store),
        ("join", [separator, list]) => joined(&items(list, store)?, separator.as_str()?, store),
        ("toYaml" | "mustToYaml" | "toYamlPretty", [subject]) => serialise(subject, false, store),
        ("toJson" | "mustToJson" | "toRawJson" | "mustToRawJson", [subject]) => serialise(subject, true, store),
        ("fail", _) => Some(Text::default()),
        ("tpl", [subject, _]) => {
            // The actions in it stay as they are, and so become holes.
            let text = string(subject)?;
            Some(Text { vague: text.vague || text.string.contains("{{"), ..text })
        }
        (_, [options @ .., subject]) => edit(name, options, &string(subject)?, store),
        _ => None,
    }
}

/// An argument that has to be a string.
fn string<'a>(subject: &Datum<'a>) -> Option<Text<'a>> {
    matches!(subject.data, Data::Text(_) | Data::Unknown).then(|| subject.printed())
}

/// What Go's `%v` gives.
pub(super) fn formatted<'a>(subject: &Datum<'a>) -> Text<'a> {
    if subject.is_nil() { subject.printed().recast("<nil>".into()) } else { subject.printed() }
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

fn joined<'a>(items: &[Datum<'a>], separator: &str, store: &mut Store<'a>) -> Option<Text<'a>> {
    let mut text = Text::default();
    for (index, item) in items.iter().filter(|item| !item.is_nil()).enumerate() {
        let item = item.printed();
        store.spend_bytes(separator.len()).and(store.spend_on(&item))?;
        text.string += if index > 0 { separator } else { "" };
        text.append(&item);
    }
    Some(text)
}

fn edit<'a>(name: &str, options: &[Datum<'a>], text: &Text<'a>, store: &mut Store<'a>) -> Option<Text<'a>> {
    let (string, end) = (text.string.as_str(), text.string.len());
    let trimmed = |kept: &str| {
        let start = kept.as_ptr().addr() - string.as_ptr().addr();
        text.slice(start..start + kept.len())
    };
    Some(match (name, options) {
        ("indent" | "nindent", [width]) => {
            let width = usize::try_from(width.as_int()?).ok()?;
            store.spend_bytes(width.checked_mul(1 + string.matches('\n').count())?)?;
            let line = format!("\n{}", " ".repeat(width));
            let later = string.match_indices('\n').map(|(at, _)| (at + 1..at + 1, &line[1..]));
            text.edited([(0..0, &line[usize::from(name == "indent")..])].into_iter().chain(later))
        }
        ("trim", []) => trimmed(string.trim()),
        ("trimPrefix", [prefix]) => trimmed(string.strip_prefix(prefix.as_str()?).unwrap_or(string)),
        ("trimSuffix", [suffix]) => trimmed(string.strip_suffix(suffix.as_str()?).unwrap_or(string)),
        // What follows could cut a hole in two.
        _ if text.vague => return None,
        ("trimAll", [characters]) => {
            let characters = characters.as_str().filter(|characters| characters.len() < 64)?;
            trimmed(string.trim_matches(|c| characters.contains(c)))
        }
        ("trunc", [length]) => match length.as_int()? {
            length @ 0.. => trimmed(string.get(..end.min(length as usize))?),
            length => trimmed(string.get(end.saturating_sub(length.unsigned_abs() as usize)..)?),
        },
        ("replace", [old, new]) => {
            let (old, new) = (old.as_str().filter(|old| !old.is_empty())?, new.as_str()?);
            store.spend_bytes(string.matches(old).count().checked_mul(new.len())?)?;
            text.edited(string.match_indices(old).map(|(at, _)| (at..at + old.len(), new)))
        }
        ("lower", []) if string.is_ascii() => Text { string: string.to_ascii_lowercase(), ..text.clone() },
        ("upper", []) if string.is_ascii() => Text { string: string.to_ascii_uppercase(), ..text.clone() },
        ("b64enc", []) => text.recast(BASE64_STANDARD.encode(string)),
        _ => return None,
    })
}
