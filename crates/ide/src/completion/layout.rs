//! How new text is written: in the file's own indentation, and with quotes where it needs them.

use serde_json::Value as Json;
use yamlens_model::quoting::{can_stand_bare, double_quoted};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::Source;

use super::line::{Word, indent_of, is_item, key_column, lines_above};

/// How many lines above the cursor tell the file's habits.
const SAMPLED_LINES: usize = 100;

const USUAL_INDENT: usize = 2;

pub(super) struct Layout {
    line_end: &'static str,
    /// How much further than a key its entries stand, and the dashes of its items.
    mapping_indent: usize,
    list_indent: usize,
}

impl Layout {
    pub(super) fn around(source: &Source, word: &Word) -> Self {
        let (mut mapping_indent, mut list_indent) = (None, None);
        let own_line = source.rope().line(source.rope().byte_to_line(word.span.start)).to_string();
        let own_line = Some(own_line.as_str()).filter(|line| is_item(line));
        let lines: Vec<&str> =
            own_line.into_iter().chain(lines_above(source, word.span.start)).take(SAMPLED_LINES).collect();
        for pair in lines.windows(2) {
            let [lower, upper] = [pair[0], pair[1]];
            let indent =
                if upper.trim_end().ends_with(':') { indent_of(lower).checked_sub(key_column(upper)) } else { None };
            if is_item(lower) {
                list_indent = list_indent.or(indent);
            } else {
                mapping_indent = mapping_indent.or(indent.filter(|indent| *indent > 0));
            }
        }
        let mapping_indent = mapping_indent.unwrap_or(USUAL_INDENT);
        let first_line = source.rope().line(0);
        let is_crlf = first_line.len_bytes() > 1 && first_line.byte(first_line.len_bytes() - 2) == b'\r';
        let line_end = if is_crlf { "\r\n" } else { "\n" };
        Self { line_end, mapping_indent, list_indent: list_indent.unwrap_or(mapping_indent) }
    }

    /// A line break, and the spaces up to a column.
    pub(super) fn new_line(&self, column: usize) -> String {
        format!("{}{}", self.line_end, " ".repeat(column))
    }

    /// From the colon of a key in this column to where its first entry begins.
    pub(super) fn first_entry(&self, column: usize) -> String {
        self.new_line(column + self.mapping_indent)
    }

    pub(super) fn first_item(&self, column: usize) -> String {
        self.new_line(column + self.list_indent) + "- "
    }
}

/// A text, written so that each of the readers takes it for that string. The user's own quote is kept.
pub(super) fn string(text: &str, word: &Word, readers: &[Reader]) -> String {
    let is_marker = text == "<<" || text.starts_with("---") || text.starts_with("...");
    // Older parsers end a bare word at these, where they stand between brackets.
    let ends_early = word.in_flow() && text.contains([':', '?']);
    let is_plain = can_stand_bare(text, word.in_flow()) && !is_marker && !ends_early && !text.contains(needs_escape);
    match word.quote {
        None if is_plain && readers.iter().all(|reader| reader.read(text) == Value::Str) => text.into(),
        Some('\'') if !text.contains(needs_escape) => format!("'{}'", text.replace('\'', "''")),
        _ => {
            let escaped = |c: char| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
            double_quoted(text).chars().map(escaped).collect()
        }
    }
}

fn needs_escape(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A string, number or boolean, written so that every reader agrees on it.
pub(super) fn scalar(value: &Json, word: &Word) -> String {
    match value {
        Json::String(text) => string(text, word, Reader::ALL),
        // JSON may have an exponent without a point, which is a string in YAML 1.1.
        Json::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        _ => value.to_string(),
    }
}
