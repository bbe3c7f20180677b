//! Go's `printf`, for the verbs that charts use.

use super::strings::{formatted, quoted};
use crate::helm::datum::{Data, Datum};
use crate::helm::text::{Text, Way};

const MOST_DIGITS: usize = 64;

pub(super) fn printf<'a>(mut format: &str, arguments: &[Datum<'a>]) -> Option<Text<'a>> {
    let (mut text, mut arguments) = (Text::default(), arguments.iter());
    while let Some((literal, rest)) = format.split_once('%') {
        text.string += literal;
        let (flags, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let verb = rest.chars().next()?;
        format = &rest[verb.len_utf8()..];
        match verb {
            '%' => text.string.push('%'),
            _ => text.append(&one(flags, verb, arguments.next()?)?),
        }
    }
    text.string += format;
    arguments.next().is_none().then_some(text)
}

fn one<'a>(flags: &str, verb: char, argument: &Datum<'a>) -> Option<Text<'a>> {
    let digits = |flags: &str| flags.parse().ok().filter(|digits: &usize| *digits <= MOST_DIGITS);
    let converted = |string: String| Text::new(string).of_value(argument.origin, Way::Converted);
    Some(match (flags, verb, &argument.data) {
        ("", 'q', Data::Text(_) | Data::Unknown) => quoted(&argument.printed()),
        (_, _, Data::Unknown | Data::Stored(..) | Data::Built(_)) => argument.printed(),
        ("", 'v', _) | ("", 's', Data::Text(_)) | ("", 'd', Data::Int(_)) | ("", 't', Data::Bool(_)) => {
            formatted(argument)
        }
        (_, 'd', Data::Int(number)) if flags.starts_with('0') => converted(format!("{number:00$}", digits(flags)?)),
        ("", 'f', Data::Float(number)) => converted(format!("{number:.6}")),
        (_, 'f', Data::Float(number)) => converted(format!("{number:.0$}", digits(flags.strip_prefix('.')?)?)),
        ("", 's' | 'd' | 'q', Data::Float(_) | Data::Bool(_)) | ("", 'd', Data::Text(_)) => {
            let printed = argument.printed();
            let garbled = Text::new(format!("%!{verb}({}={})", argument.kind()?, printed.string));
            let way = if argument.derived { Way::Converted } else { Way::Garbled(verb) };
            Text { vague: printed.vague, ..garbled.of_value(argument.origin, way) }
        }
        _ => argument.forgotten().printed(),
    })
}
