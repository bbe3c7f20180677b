//! Go's `printf`, and how Go prints a collection.

use super::encodings::hexadecimal;
use super::predicates::type_name;
use super::strings::quoted;
use crate::runtime::Runtime;
use crate::text::{Output, Text};
use crate::value::{Data, STRING_METHOD, Value};

const MAX_WIDTH: usize = 1024;
/// A mapping may have been written into itself.
const MAX_PRINTED_LEVELS: usize = 32;

/// What stands between a `%` and the end of its verb.
#[derive(Clone, Copy)]
struct Format<'f> {
    flags: &'f str,
    width: usize,
    precision: Option<usize>,
    verb: char,
}

const PLAIN: Format<'_> = Format { flags: "", width: 0, precision: None, verb: 'v' };

/// What an action prints, even for a collection that it has not serialised: `map[cpu:1]`, `[a b]`.
pub(crate) fn printed_in_full<'a>(value: &Value<'a>, runtime: &mut Runtime<'a>) -> Text<'a> {
    if value.is_nil() { value.printed() } else { formatted(value, runtime) }
}

/// What Go's `%v` gives.
pub(super) fn formatted<'a>(value: &Value<'a>, runtime: &mut Runtime<'a>) -> Text<'a> {
    format_one(PLAIN, value, 0, runtime).unwrap_or_else(|| value.printed())
}

pub(super) fn printf<'a>(mut format: &str, arguments: &[Value<'a>], runtime: &mut Runtime<'a>) -> Option<Text<'a>> {
    let mut text = Text::default();
    let (mut next, mut is_reordered) = (0, false);
    while let Some((literal, rest)) = format.split_once('%') {
        text.string += literal;
        let (flags, rest) = rest.split_at(rest.find(|c| !"+-# 0".contains(c)).unwrap_or(rest.len()));
        let (width, rest) = leading_number(rest)?;
        let (precision, mut rest) = match rest.strip_prefix('.') {
            Some(rest) => leading_number(rest).map(|(precision, rest)| (Some(precision), rest))?,
            None => (None, rest),
        };
        if let Some((position, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            (next, is_reordered, rest) = (position.parse::<usize>().ok()?.checked_sub(1)?, true, after);
        }
        let Some(verb) = rest.chars().next() else {
            format = "%!(NOVERB)";
            break;
        };
        format = &rest[verb.len_utf8()..];
        match arguments.get(next) {
            _ if verb == '%' => text.string.push('%'),
            Some(argument) => {
                let part = format_one(Format { flags, width, precision, verb }, argument, 0, runtime);
                let part = part.unwrap_or_else(|| argument.made_unknown().printed());
                runtime.spend_on(&part)?;
                text.append(&part);
                next += 1;
            }
            None if is_reordered => return None,
            None => text.string += &format!("%!{verb}(MISSING)"),
        }
    }
    text.string += format;
    if !is_reordered && next < arguments.len() {
        let extra = arguments[next..].iter().map(|it| with_type(it, runtime)).collect::<Option<Vec<_>>>()?;
        text.string += &format!("%!(EXTRA {})", extra.join(", "));
    }
    Some(text)
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let number = if digits.is_empty() { 0 } else { digits.parse().ok()? };
    (number <= MAX_WIDTH && !rest.starts_with('*')).then_some((number, rest))
}

fn format_one<'a>(
    format: Format<'_>,
    argument: &Value<'a>,
    depth: usize,
    runtime: &mut Runtime<'a>,
) -> Option<Text<'a>> {
    let is_plain = format.flags.trim_matches('+').is_empty() && format.width == 0 && format.precision.is_none();
    let has_no_flags = is_plain && format.flags.is_empty();
    let string = match (format.verb, &argument.data) {
        ('T', _) => type_name(argument)?.into(),
        ('q', Data::Text(_) | Data::Unknown) if is_plain => return Some(quoted(&argument.printed())),
        ('v' | 's', Data::Text(_)) | ('v', Data::Bool(_) | Data::Int(_) | Data::Float(_)) if is_plain => {
            return Some(argument.printed());
        }
        ('d', Data::Int(_)) | ('t', Data::Bool(_)) if has_no_flags => return Some(argument.printed()),
        ('v', Data::Nil) => return Some(argument.printed().recast("<nil>".into())),
        (_, Data::Unknown) => return None,
        (_, Data::Input(..) | Data::Built(_)) => collection(format, argument, depth, runtime)?,
        ('v' | 's', Data::Text(_)) => argument.as_str()?.chars().take(format.precision.unwrap_or(usize::MAX)).collect(),
        ('q', Data::Text(_)) => quoted(&Text::new(argument.as_str()?)).string,
        ('x', Data::Text(_)) => hexadecimal(argument.as_str()?.as_bytes()),
        ('X', Data::Text(_)) => hexadecimal(argument.as_str()?.as_bytes()).to_uppercase(),
        ('v' | 't', Data::Bool(truth)) => truth.to_string(),
        ('v' | 'd' | 'x' | 'X' | 'o' | 'b' | 'c' | 'q', Data::Int(number)) => integer(format, *number)?,
        ('v' | 'f' | 'F' | 'e' | 'E' | 'g' | 'G', Data::Float(number)) => float(format, *number)?,
        ('b' | 'x' | 'X', Data::Float(_)) | ('U' | 'O', Data::Int(_)) => return None,
        (verb, _) => {
            // What Go prints when the verb does not fit the type: `%!d(float64=3)`.
            let output =
                if argument.is_derived || argument.is_nil() { Output::Converted } else { Output::Garbled(verb) };
            let complaint = Text::new(format!("%!{verb}({})", with_type(argument, runtime)?));
            return Some(complaint.made_from(argument.origin, output));
        }
    };
    let string = if argument.collection_id().is_some() { string } else { padded(format, string) };
    Some(Text::new(string).made_from(argument.origin, Output::Converted))
}

fn with_type<'a>(value: &Value<'a>, runtime: &mut Runtime<'a>) -> Option<String> {
    if value.is_nil() {
        return Some("<nil>".into());
    }
    let text = Some(formatted(value, runtime)).filter(|text| !text.is_vague)?;
    Some(format!("{}={}", type_name(value)?, text.string))
}

/// An audit cannot follow the values into this text.
fn collection<'a>(format: Format<'_>, value: &Value<'a>, depth: usize, runtime: &mut Runtime<'a>) -> Option<String> {
    if runtime.is_audited() || depth == MAX_PRINTED_LEVELS || format.flags.contains('#') {
        return None;
    }
    if value.go_type.is_some() && runtime.has_entry(value, STRING_METHOD) {
        return runtime.field(value, STRING_METHOD).as_str().map(String::from);
    }
    let mut parts = Vec::new();
    for (name, child) in runtime.children(value)? {
        runtime.inspect(&child);
        let format_of_child = if child.is_nil() { PLAIN } else { format };
        let child = format_one(format_of_child, &child, depth + 1, runtime).filter(|text| !text.is_vague)?;
        runtime.spend_on(&child)?;
        if value.is_list() {
            parts.push(child.string);
        } else {
            let name = format_one(format, &Text::new(&*name).into(), depth, runtime)?;
            parts.push(format!("{}:{}", name.string, child.string));
        }
    }
    Some(format!("{}[{}]", if value.is_list() { "" } else { "map" }, parts.join(" ")))
}

fn integer(format: Format<'_>, number: i64) -> Option<String> {
    let magnitude = number.unsigned_abs();
    let (prefix, digits) = match format.verb {
        'c' => return char::from_u32(number.try_into().ok()?).map(String::from),
        'q' => return None,
        'x' => ("0x", format!("{magnitude:x}")),
        'X' => ("0X", format!("{magnitude:X}")),
        'o' => ("0", format!("{magnitude:o}")),
        'b' => ("0b", format!("{magnitude:b}")),
        _ => ("", magnitude.to_string()),
    };
    let prefix = if format.flags.contains('#') { prefix } else { "" };
    Some(format!("{}{prefix}{digits:0>1$}", sign(format, number < 0), format.precision.unwrap_or(0)))
}

fn float(format: Format<'_>, number: f64) -> Option<String> {
    let (magnitude, precision) = (number.abs(), format.precision.unwrap_or(6));
    let digits = match format.verb {
        'f' | 'F' => format!("{magnitude:.precision$}"),
        'e' | 'E' => {
            let text = format!("{magnitude:.precision$e}");
            let (mantissa, exponent) = text.split_once('e')?;
            format!("{mantissa}{}{:+03}", format.verb, exponent.parse::<i32>().ok()?)
        }
        'v' | 'g' if format.precision.is_none() => yamlens_readers::go_float(magnitude),
        _ => return None,
    };
    Some(format!("{}{digits}", sign(format, number < 0.0)))
}

fn sign(format: Format<'_>, is_negative: bool) -> &'static str {
    if is_negative { "-" } else { ["+", " "].into_iter().find(|flag| format.flags.contains(flag)).unwrap_or_default() }
}

fn padded(format: Format<'_>, text: String) -> String {
    let missing = format.width.saturating_sub(text.chars().count());
    if format.flags.contains('-') {
        text + &" ".repeat(missing)
    } else if format.flags.contains('0') {
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
        format!("{sign}{}{digits}", "0".repeat(missing))
    } else {
        " ".repeat(missing) + &text
    }
}
