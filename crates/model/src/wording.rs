//! The phrases that messages and hovers share, and the escaping that keeps users' text mere text.

use std::borrow::Cow;

use yamlens_readers::Value;

const MAX_QUOTATION_LENGTH: usize = 60;

/// The text with control and direction-changing characters written as escapes, fit for a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn shortened(text: &str) -> String {
    match (text.len() > MAX_QUOTATION_LENGTH).then(|| text.char_indices().nth(MAX_QUOTATION_LENGTH)).flatten() {
        Some((cut, _)) => format!("{}…", printable(&text[..cut])),
        None => printable(text).into_owned(),
    }
}

/// The text between backticks, in a way that is also a sound Markdown code span whatever it holds.
pub fn code(text: &str) -> String {
    whole_code(&shortened(text))
}

pub fn whole_code(text: &str) -> String {
    let text = printable(text);
    if !text.is_empty() && !text.contains('`') {
        return ["`", &text, "`"].concat();
    }
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

pub fn type_word(value: &Value) -> &'static str {
    match value {
        Value::Str => "string",
        Value::Int(_) | Value::Float(_) | Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
        Value::Timestamp => "timestamp",
        Value::Symbol => "symbol",
        Value::Error => "error",
    }
}

/// The value of a number or a boolean. Other readings have none apart from their text.
pub fn shown_value(value: &Value) -> Option<String> {
    match value {
        Value::Float(number) | Value::Number(number) if number.is_infinite() => {
            Some(if *number > 0.0 { "infinity" } else { "-infinity" }.into())
        }
        Value::Int(_) | Value::Float(_) | Value::Number(_) | Value::Bool(_) => Some(shortened(&value.text(""))),
        _ => None,
    }
}

/// "the boolean false", "a string", "null".
pub fn described(value: &Value) -> String {
    match (shown_value(value), value) {
        (Some(shown), _) => format!("the {} {shown}", type_word(value)),
        (None, Value::Null) => "null".into(),
        (None, Value::Error) => "an error".into(),
        (None, _) => format!("a {}", type_word(value)),
    }
}

/// "kubectl reads `NO` as the boolean false".
pub fn reads(reader: &str, written: &str, value: &Value) -> String {
    match value {
        Value::Error => format!("{reader} cannot read {}", code(written)),
        Value::Null if written.is_empty() => format!("{reader} reads an empty value as null"),
        _ if shown_value(value).is_some_and(|shown| shown == written) => {
            format!("{reader} reads {} as a {}", code(written), type_word(value))
        }
        _ => format!("{reader} reads {} as {}", code(written), described(value)),
    }
}

/// "a, b or c".
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, [])) => (*last).to_owned(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
        None => String::new(),
    }
}

/// "1 file", "2 files", "3 fixes".
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ if noun.ends_with('x') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}
