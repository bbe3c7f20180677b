//! Markdown for other people's prose, and for links to places in files.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use yamlens_model::wording::{printable, whole_code};
use yamlens_workspace::archive_around;

const MAX_SHOWN_CHARACTERS: usize = 1500;

/// A shorter line was ended on purpose.
const MIN_WRAPPED_LENGTH: usize = 50;

/// What is escaped in a path. Brackets are too, since one would end the link.
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b':');

/// Paragraphs that show a description as it is written. Nothing in it can make a link, an image or a heading.
pub(super) fn prose(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take(MAX_SHOWN_CHARACTERS).collect();
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    let lines: Vec<String> = unwrapped_lines(&start).iter().map(|line| with_code_spans(line)).collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty()).map(|lines| lines.join("  \n"));
    paragraphs.collect::<Vec<_>>().join("\n\n") + ellipsis
}

/// The first sentence of a description.
pub(super) fn first_sentence(text: &str) -> String {
    let line = unwrapped_lines(text.trim()).into_iter().next().unwrap_or_default();
    let is_end = |at: &usize| {
        let is_abbreviation =
            ["e.g", "i.e", "E.g", "Ex", "ex"].contains(&line[..*at].rsplit([' ', '(']).next().unwrap_or(""));
        !is_abbreviation && line[at + ". ".len()..].trim_start().starts_with(char::is_uppercase)
    };
    let end = line.match_indices(". ").map(|(at, _)| at).find(is_end);
    prose(end.map_or(&line, |end| &line[..=end]))
}

/// Joins the lines of a sentence that was wrapped to a width, since a hover has another. Lists and examples keep theirs.
fn unwrapped_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut was_wrapped = false;
    for line in text.lines() {
        let goes_on = was_wrapped && line.starts_with(|first: char| first.is_alphabetic() || "`\"'(".contains(first));
        let line = line.replace('\t', " ").trim().to_owned();
        was_wrapped = line.len() >= MIN_WRAPPED_LENGTH && !line.ends_with(['.', ':']);
        match lines.last_mut() {
            Some(last) if goes_on => last.extend([" ", &line]),
            _ => lines.push(line),
        }
    }
    lines
}

/// What stands between single backticks is shown as code, in which no mark has an effect.
fn with_code_spans(line: &str) -> String {
    if line.contains("``") || line.matches('`').count() % 2 == 1 {
        return escaped(line, true);
    }
    let part = |(index, text): (usize, &str)| if index % 2 == 1 { whole_code(text) } else { escaped(text, index == 0) };
    line.split('`').enumerate().map(part).collect()
}

fn escaped(line: &str, begins_line: bool) -> String {
    let mut escaped = String::with_capacity(line.len());
    // Some marks only make a list, a heading or a table's rule where no word stands before them.
    let mut is_at_start = begins_line;
    for character in printable(line).chars() {
        if "\\`*_[]<>&|~$".contains(character) || (is_at_start && character.is_ascii_punctuation()) {
            escaped.push('\\');
        }
        is_at_start &= character.is_ascii_digit();
        escaped.push(character);
    }
    escaped
}

/// `label` is Markdown, and `line` counts from 1. An editor cannot open a file in a packed chart, so that gets no link.
pub(super) fn link(label: &str, path: &Path, line: usize) -> String {
    if !path.is_absolute() || archive_around(path).is_some() {
        return label.into();
    }
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("[{label}](file:///{}#L{line})", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS))
}
