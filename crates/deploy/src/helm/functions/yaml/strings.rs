//! The style in which go-yaml writes a string, and where it folds one.

use std::sync::LazyLock;

use regex_lite::Regex;
use yamlens_readers::{Reader, Value as Reading};

use super::GoYaml;

/// go-yaml 2 folds a line at the first space past this column.
const FOLDED_WIDTH: usize = 80;

/// What go-yaml reads as text, but quotes for the sake of other parsers: base 60, and a date.
static QUOTED_FOR_OTHERS: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"[Tt]\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:\d\d)| \d\d?:\d\d?:\d\d?(\.\d+)?";
    let date = r"\d{4}-(0?[1-9]|1[0-2])-(0?[1-9]|[12]\d|3[01])";
    Regex::new(&format!(r"^([-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?|{date}({time})?)$")).expect("the pattern is valid")
});

#[derive(Clone, Copy)]
pub(super) struct Position {
    /// Where the scalar begins.
    pub column: usize,
    /// That of its further lines.
    pub indent: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
}

pub(super) fn written(text: &str, position: Position, go_yaml: GoYaml) -> String {
    match style(text, go_yaml) {
        Style::Literal => literal(text, position.indent),
        style => flow_scalar(text, style, (go_yaml == GoYaml::V2).then_some(position)),
    }
}

pub(super) fn on_one_line(text: &str, go_yaml: GoYaml) -> String {
    match style(text, go_yaml) {
        Style::Literal => flow_scalar(text, Style::DoubleQuoted, None),
        style => flow_scalar(text, style, None),
    }
}

fn style(text: &str, go_yaml: GoYaml) -> Style {
    let is_in_block = |c: char| is_printable(c) || (c == '\t' && go_yaml == GoYaml::V3);
    if text.contains('\n') {
        let fits_block = text.chars().all(is_in_block) && !text.ends_with(' ') && !text.contains(" \n");
        return if fits_block { Style::Literal } else { Style::DoubleQuoted };
    }
    let is_for_others =
        text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+') && QUOTED_FOR_OTHERS.is_match(text);
    if is_for_others || Reader::Kubectl.read(text) != Reading::Str || !text.chars().all(is_printable) {
        return Style::DoubleQuoted;
    }
    let has_indicator = text.starts_with(|c| " #,[]{}&*!|>'\"%@`".contains(c))
        || ["---", "...", "- ", "? "].iter().any(|start| text.starts_with(start))
        || matches!(text, "-" | "?")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #");
    if has_indicator { Style::SingleQuoted } else { Style::Plain }
}

fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fffd}') && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

fn literal(text: &str, indent: usize) -> String {
    let mut written = String::from("|");
    if text.starts_with([' ', '\n']) {
        written.push('2');
    }
    if !text.ends_with('\n') {
        written.push('-');
    } else if text == "\n" || text.ends_with("\n\n") {
        written.push('+');
    }
    written.push('\n');
    for line in text.split_inclusive('\n') {
        if line != "\n" {
            written.extend(std::iter::repeat_n(' ', indent));
        }
        written += line;
    }
    written
}

/// It is folded if it has a position.
fn flow_scalar(text: &str, style: Style, position: Option<Position>) -> String {
    let quote = match style {
        Style::SingleQuoted => "'",
        Style::DoubleQuoted => "\"",
        Style::Plain | Style::Literal => "",
    };
    let mut written = String::from(quote);
    let mut column = position.map_or(0, |position| position.column) + quote.len();
    for (at, c) in text.char_indices() {
        let is_foldable =
            c == ' ' && column > FOLDED_WIDTH && at > 0 && at + 1 < text.len() && !text[..at].ends_with(' ');
        let precedes_space = is_foldable && text[at + 1..].starts_with(' ');
        if let Some(Position { indent, .. }) = position
            && is_foldable
            && (style == Style::DoubleQuoted || !precedes_space)
        {
            written += &format!("\n{}{}", " ".repeat(indent), if precedes_space { "\\" } else { "" });
            column = indent + usize::from(precedes_space);
            continue;
        }
        let length_before = written.len();
        match (style, c) {
            (Style::SingleQuoted, '\'') => written += "''",
            (Style::DoubleQuoted, _) if !is_printable(c) || matches!(c, '\n' | '"' | '\\') => written += &escape(c),
            _ => written.push(c),
        }
        column += written[length_before..].chars().count();
    }
    written + quote
}

fn escape(c: char) -> String {
    match c {
        '"' | '\\' => format!("\\{c}"),
        '\x07'..='\r' => format!("\\{}", char::from(b"abtnvfr"[c as usize - 7])),
        '\0' => "\\0".into(),
        '\x1b' => "\\e".into(),
        '\u{85}' => "\\N".into(),
        '\u{2028}' => "\\L".into(),
        '\u{2029}' => "\\P".into(),
        ..='\u{ff}' => format!("\\x{:02X}", c as u32),
        ..='\u{ffff}' => format!("\\u{:04X}", c as u32),
        _ => format!("\\U{:08X}", c as u32),
    }
}
