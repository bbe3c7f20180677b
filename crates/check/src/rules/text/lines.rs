//! The text around a node. A segment holds whole lines, so a rule may read the lines of its node freely.

use yamlens_model::Span;
use yamlens_syntax::{Node, SegmentView, Source};

/// A line, or a part of one, without its line break.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The line that holds an offset.
    pub(super) fn at(source: &'a Source, offset: usize) -> Self {
        let segment = source.segment_at(offset).map(|index| source.segment(index));
        segment.map_or(Self { start: offset, text: "" }, |segment| Self::in_segment(segment, offset))
    }

    pub(super) fn in_segment(segment: SegmentView<'a>, offset: usize) -> Self {
        let (text, segment_start) = (segment.text(), segment.span().start);
        let start = text[..offset - segment_start].rfind(['\n', '\r', '\u{feff}']);
        let start = start.map_or(0, |at| at + text[at..].chars().next().map_or(0, char::len_utf8));
        Self { start: segment_start + start, text: first_line(&text[start..]) }
    }

    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub(super) fn span(self) -> Span {
        self.start..self.end()
    }

    /// The number of spaces and tabs that it begins with.
    pub(super) fn indent(self) -> usize {
        self.text.len() - self.text.trim_ascii_start().len()
    }

    pub(super) fn trimmed(self) -> Self {
        Self { start: self.start + self.indent(), text: self.text.trim_ascii() }
    }

    pub(super) fn is_blank(self) -> bool {
        self.text.trim_ascii().is_empty()
    }
}

/// The lines of a scalar as it is written. The first begins with the scalar, and for a block it is the header.
pub(super) fn lines_of<'a>(scalar: Node<'a>) -> impl Iterator<Item = Line<'a>> {
    let (mut start, mut rest) = (scalar.span().start, Some(scalar.written()));
    std::iter::from_fn(move || {
        let line = Line { start, text: first_line(rest?) };
        let after = &rest?[line.text.len()..];
        let line_break = leading_break(after);
        rest = if line_break.is_empty() { None } else { Some(&after[line_break.len()..]) };
        start = line.end() + line_break.len();
        Some(line)
    })
}

pub(super) fn is_multiline(text: &str) -> bool {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_some()
}

pub(super) fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// The line break that a text begins with, or nothing.
pub(super) fn leading_break(text: &str) -> &'static str {
    ["\r\n", "\n", "\r"].into_iter().find(|line_break| text.starts_with(line_break)).unwrap_or_default()
}

/// The line break to use for a new line beside this one.
pub(super) fn break_like(source: &Source, line: Line<'_>) -> &'static str {
    Some(leading_break(text_from(source, line.end()))).filter(|line_break| !line_break.is_empty()).unwrap_or("\n")
}

/// The text from an offset to the end of its segment.
pub(super) fn text_from(source: &Source, offset: usize) -> &str {
    let segment = source.segment_at(offset).map(|index| source.segment(index));
    segment.map_or("", |segment| &segment.text()[offset - segment.span().start..])
}
