//! Finds the word that is being typed, from its line alone.

use yamlens_model::Span;
use yamlens_syntax::{Kind, Node, Source};

/// Nothing is offered in a longer line, which no person is typing.
const MAX_LINE_LENGTH: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A key whose colon is there.
    Key,
    /// The first word of an entry or an item. It may become a key, or be the item itself.
    Start,
    Value,
    /// The name after a `*`.
    Alias,
}

#[derive(Clone)]
pub(super) struct Word {
    /// With its quotes, but without the `*` of an alias. It is empty if nothing is typed yet.
    pub span: Span,
    pub role: Role,
    /// Its text up to the cursor, without a quote.
    pub typed: String,
    pub quote: Option<char>,
    pub column: usize,
    /// Only spaces stand before it.
    pub begins_line: bool,
    /// The brackets that are open here, the innermost last.
    pub brackets: Vec<u8>,
    /// The space that is lacking between the word and a colon or a dash before it, or a comment after it.
    pub space_before: String,
    pub space_after: &'static str,
}

impl Word {
    pub(super) fn in_flow(&self) -> bool {
        !self.brackets.is_empty()
    }

    /// `None` in a comment, a tag or a placeholder, and wherever a new word would not stand alone.
    pub(super) fn at(source: &Source, offset: usize) -> Option<Self> {
        let rope = source.rope();
        let number = rope.byte_to_line(offset);
        let whole = Some(rope.line(number)).filter(|line| line.len_bytes() <= MAX_LINE_LENGTH)?.to_string();
        let unmarked = whole.trim_start_matches('\u{feff}');
        let start = rope.line_to_byte(number) + whole.len() - unmarked.len();
        let line = unmarked.trim_end_matches(['\n', '\r']);
        let cursor = offset.checked_sub(start).filter(|cursor| *cursor <= line.len())?;
        if line.starts_with("---") || line.starts_with(['%']) || line.trim_start_matches(' ').starts_with('\t') {
            return None;
        }
        let brackets = brackets_open_at(start, source);
        let mut scan = Scan { line, cursor, at: 0, expects_key: brackets.last() != Some(&b'['), brackets };
        let (span, role) = scan.find_word()?;
        let quote = line[span.clone()].chars().next().filter(|first| matches!(first, '"' | '\''));
        let before = &line[..span.start];
        Some(Self {
            role,
            typed: line[span.start..cursor].trim_matches(['"', '\'']).into(),
            quote,
            column: before.chars().count(),
            begins_line: before.trim_start().is_empty(),
            brackets: scan.brackets,
            space_before: if before.ends_with([':', '-']) { " ".into() } else { String::new() },
            space_after: if line[span.end..].starts_with('#') { " " } else { "" },
            span: start + span.start..start + span.end,
        })
    }
}

/// The brackets that earlier lines leave open.
fn brackets_open_at(line_start: usize, source: &Source) -> Vec<u8> {
    let before = line_start.checked_sub(1).and_then(|offset| source.leaf_before(offset));
    // An empty collection has no leaf, but its key does.
    let innermost = before.and_then(|leaf| Some(leaf.as_child()?.value));
    let is_open = |node: &Node<'_>| node.span().start < line_start && line_start < node.span().end;
    let collections = std::iter::successors(innermost, |node| node.parent()).filter(is_open);
    let brackets = collections.filter_map(|node| match node.kind() {
        Kind::Mapping => Some(b'{'),
        Kind::Sequence => Some(b'['),
        _ => None,
    });
    let mut brackets: Vec<u8> = brackets.collect();
    brackets.reverse();
    brackets
}

struct Scan<'a> {
    line: &'a str,
    cursor: usize,
    at: usize,
    expects_key: bool,
    brackets: Vec<u8>,
}

impl Scan<'_> {
    fn find_word(&mut self) -> Option<(Span, Role)> {
        let mut is_after_value = false;
        loop {
            let rest = self.line[self.at..].trim_start_matches([' ', '\t']);
            self.at = self.line.len() - rest.len();
            let in_flow = !self.brackets.is_empty();
            let is_at_end = rest.is_empty() || rest.starts_with('#') || (in_flow && rest.starts_with([',', ']', '}']));
            if self.cursor < self.at || (self.cursor == self.at && is_at_end) {
                return (is_at_end && !is_after_value).then(|| (self.cursor..self.cursor, self.role_without_colon()));
            }
            match rest.as_bytes() {
                [b'#' | b'!' | b'|' | b'>' | b'?', ..] | [b'{', b'{', ..] => return None,
                [b'-'] | [b'-', b' ' | b'\t', ..] if self.expects_key && !in_flow => self.at += 1,
                [b'&', ..] => {
                    // What follows an anchor on its line is a value. A key there would get the anchor itself.
                    (self.at, self.expects_key) = (self.end_of_name(), false);
                    if self.cursor <= self.at {
                        return None;
                    }
                }
                [bracket @ (b'[' | b'{'), ..] => {
                    self.brackets.push(*bracket);
                    (self.at, self.expects_key) = (self.at + 1, *bracket == b'{');
                }
                [b']' | b'}', ..] => {
                    self.brackets.pop();
                    (self.at, is_after_value) = (self.at + 1, true);
                }
                [b',', ..] if in_flow => {
                    (self.at, self.expects_key) = (self.at + 1, self.brackets.last() == Some(&b'{'));
                    is_after_value = false;
                }
                _ if is_after_value => return None,
                [first, ..] => {
                    let word = self.at..self.end_of_word(*first);
                    let after = self.line[word.end..].trim_start_matches(' ');
                    let has_colon = after.starts_with(':');
                    if self.cursor <= word.end {
                        return self.word_at_cursor(word, has_colon);
                    }
                    self.at = if has_colon { self.line.len() - after.len() + 1 } else { word.end };
                    if has_colon && (self.cursor < self.at || !(self.expects_key || in_flow)) {
                        return None;
                    }
                    (self.expects_key, is_after_value) = (false, !has_colon);
                }
                [] => return None,
            }
            if self.cursor < self.at {
                return None;
            }
        }
    }

    fn word_at_cursor(&self, word: Span, has_colon: bool) -> Option<(Span, Role)> {
        match &self.line[word.clone()] {
            text if text.contains("{{") || text.contains("${") => None,
            text if text.starts_with('*') => {
                (self.cursor > word.start).then_some((word.start + 1..word.end, Role::Alias))
            }
            _ if has_colon => (self.expects_key || !self.brackets.is_empty()).then_some((word, Role::Key)),
            _ => Some((word, self.role_without_colon())),
        }
    }

    fn role_without_colon(&self) -> Role {
        if self.expects_key { Role::Start } else { Role::Value }
    }

    fn end_of_name(&self) -> usize {
        self.line[self.at..].find([' ', '\t', ',', ']', '}']).map_or(self.line.len(), |length| self.at + length)
    }

    fn end_of_word(&self, first: u8) -> usize {
        match first {
            b'*' => self.end_of_name(),
            // A quote that is not closed is being typed, and ends where a bare word would.
            b'"' | b'\'' => self.end_of_quoted(first).unwrap_or_else(|| self.end_of_plain()),
            _ => self.end_of_plain(),
        }
    }

    fn end_of_quoted(&self, quote: u8) -> Option<usize> {
        let mut at = self.at + 1;
        loop {
            match (quote, self.line.as_bytes().get(at..)?) {
                (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
                (_, [byte, ..]) if *byte == quote => return Some(at + 1),
                _ => at += 1,
            }
        }
    }

    fn end_of_plain(&self) -> usize {
        let (bytes, in_flow) = (self.line.as_bytes(), !self.brackets.is_empty());
        let ends = |at: &usize| match bytes[*at..] {
            [b':'] | [b':', b' ' | b'\t', ..] | [b' ' | b'\t', b'#', ..] => true,
            [b',' | b']' | b'}', ..] | [b':', b',' | b']' | b'}', ..] => in_flow,
            _ => false,
        };
        let end = (self.at + 1..bytes.len()).find(ends).unwrap_or(bytes.len());
        self.at + self.line[self.at..end].trim_end_matches([' ', '\t']).len()
    }
}

/// The lines above the one that holds an offset, the nearest first. Comments, blank lines and actions are left out.
pub(super) fn lines_above(source: &Source, offset: usize) -> impl Iterator<Item = &str> {
    let last = source.segment_at(offset);
    let texts = last.into_iter().flat_map(|last| (0..=last).rev()).map(move |index| {
        let segment = source.segment(index);
        let before = &segment.text()[..offset.min(segment.span().end) - segment.span().start];
        &before[..before.rfind(['\n', '\r']).map_or(0, |at| at + 1)]
    });
    let lines = texts.flat_map(|text| text.rsplit(['\n', '\r'])).map(|line| line.trim_start_matches('\u{feff}'));
    lines.filter(|line| !matches!(line.trim_start().as_bytes(), [] | [b'#', ..] | [b'{', b'{' | b'%', ..]))
}

pub(super) fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// Where the key of a line stands, after any dashes.
pub(super) fn key_column(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '-']).len()
}

pub(super) fn is_item(line: &str) -> bool {
    matches!(line.trim_start().as_bytes(), [b'-'] | [b'-', b' ', ..])
}
