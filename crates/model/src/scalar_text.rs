//! The content of a scalar that holds a text of its own, with the way back through margins, escapes and folds.

use crate::source_map::{Excerpt, SourceMap};
use crate::{Finding, Fix, FixKind};
use yamlens_syntax::{Kind, Node, Style};

pub struct ScalarText {
    pub text: String,
    /// Its origins count from the start of the scalar, so it holds wherever the scalar moves.
    pub map: SourceMap<usize>,
    pub style: Style,
}

impl ScalarText {
    pub fn of(scalar: Node<'_>) -> Self {
        let style = if let Kind::Scalar(style) = scalar.kind() { style } else { Style::Plain };
        let Excerpt { text, map } =
            if style == Style::Literal { without_margin(scalar) } else { aligned(scalar, style) };
        Self { text, map, style }
    }

    /// Moves a finding from the content to the file, in which the scalar stands at `start`.
    pub fn placed(&self, mut finding: Finding, start: usize) -> Finding {
        finding.fixes.retain_mut(|fix| self.respell(fix));
        finding.moved(|offset| start + self.map.to_original(offset))
    }

    /// Gives a fix the escapes that it needs in this scalar. Returns whether it can be written there.
    fn respell(&self, fix: &mut Fix) -> bool {
        if self.style == Style::Literal {
            return true;
        }
        // Its quotes must not be changed to the outer file's style any more.
        if fix.kind == FixKind::Quote {
            fix.kind = FixKind::Other;
        }
        fix.edits.iter_mut().all(|edit| {
            let is_on_one_line = !edit.text.contains(['\n', '\r']) && !self.text[edit.span.clone()].contains('\n');
            match self.style {
                Style::DoubleQuoted => edit.text = edit.text.replace('\\', "\\\\").replace('"', "\\\""),
                Style::SingleQuoted => edit.text = edit.text.replace('\'', "''"),
                _ => {}
            }
            is_on_one_line && self.style != Style::Plain
        })
    }
}

/// The lines below a block's header, without their indentation.
fn without_margin(block: Node<'_>) -> Excerpt {
    let (written, indent) = (block.written(), block.block_indent());
    let bytes = written.as_bytes();
    let mut line_ends = memchr::memchr2_iter(b'\n', b'\r', bytes).map(|at| at + 1);
    let mut start = line_ends.next().unwrap_or(written.len());
    let mut excerpt = Excerpt { text: String::with_capacity(written.len()), ..Excerpt::default() };
    for end in line_ends.chain([written.len()]) {
        let margin = bytes[start..end].iter().take(indent).take_while(|byte| **byte == b' ').count();
        excerpt.copy(written, start + margin..end);
        start = end;
    }
    excerpt
}

/// Goes through the content and the written text side by side. Only white space can be in one and not in the other.
fn aligned(scalar: Node<'_>, style: Style) -> Excerpt {
    let (written, text) = (scalar.written(), scalar.text().into_owned());
    let (mut at, end) = match style {
        Style::SingleQuoted | Style::DoubleQuoted => (1, written.len().saturating_sub(1).max(1)),
        Style::Folded => (written.find(['\n', '\r']).unwrap_or(written.len()), written.len()),
        _ => (0, written.len()),
    };
    let mut starts: Vec<(usize, usize)> = Vec::new();
    let mut note = |offset: usize, origin: usize| {
        if starts.last().is_none_or(|(start, from)| from + offset - start != origin) {
            starts.push((offset, origin));
        }
    };
    for (offset, character) in text.char_indices() {
        let rest = |at: usize| written.get(at..end).unwrap_or_default();
        while let Some(length) = dropped(rest(at), character, style) {
            at += length;
        }
        note(offset, at);
        at += spelling_length(rest(at), character, style);
    }
    note(text.len(), at);
    let mut map = SourceMap::default();
    for (index, (start, origin)) in starts.iter().enumerate() {
        map.push(*start..starts.get(index + 1).map_or(text.len(), |(next, _)| *next), *origin);
    }
    Excerpt { text, map }
}

/// The length of what stands before the `next` character of the content and adds nothing to it.
fn dropped(written: &str, next: char, style: Style) -> Option<usize> {
    let blanks = |text: &str| text.len() - text.trim_start_matches([' ', '\t', '\n', '\r']).len();
    match written.strip_prefix('\\').filter(|rest| style == Style::DoubleQuoted && rest.starts_with(['\n', '\r'])) {
        Some(rest) => Some(1 + blanks(rest)),
        None => Some(blanks(written)).filter(|length| *length > 0 && !next.is_ascii_whitespace()),
    }
}

fn spelling_length(written: &str, character: char, style: Style) -> usize {
    let mut characters = written.chars();
    let length = match (style, characters.next()) {
        (Style::DoubleQuoted, Some('\\')) => match characters.next() {
            Some('x') => 4,
            Some('u') => 6,
            Some('U') => 10,
            escaped => 1 + escaped.map_or(0, char::len_utf8),
        },
        (Style::SingleQuoted, Some('\'')) => 2,
        (_, Some(first)) if first.is_ascii_whitespace() == character.is_ascii_whitespace() => first.len_utf8(),
        _ => 0,
    };
    written.floor_char_boundary(length)
}
