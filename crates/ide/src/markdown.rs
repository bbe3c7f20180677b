//! Markdown for the user's own prose, and for links to places in files.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use yamlens_model::wording::printable;
use yamlens_workspace::archive_around;

const MAX_SHOWN_CHARACTERS: usize = 1500;

/// What is escaped in a path. Brackets are too, since one would end the link.
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b':');

/// Paragraphs that show a description as it is written. Nothing in it can make a link, an image or a heading.
pub(super) fn prose(text: &str) -> String {
    let text = text.trim();
    let start: String = text.chars().take(MAX_SHOWN_CHARACTERS).collect();
    let lines: Vec<String> = start.lines().map(|line| escaped(line.replace('\t', " ").trim())).collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty()).map(|lines| lines.join("  \n"));
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    paragraphs.collect::<Vec<_>>().join("\n\n") + ellipsis
}

fn escaped(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    // Some marks only make a list, a heading or a table's rule where no word stands before them.
    let mut is_at_start = true;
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
