//! Builds a piece's nodes from the line scan alone, where that proves the piece well-formed: block entries with
//! scalar keys, whose values are scalars or short lists of them. It must give the same nodes as the parse.
//!
//! What this accepts is frozen. It is a shortcut for the plainest lines and must not grow into a second parser:
//! everything else, and every segment that is being edited, is for tree-sitter.

use crate::Span;
use crate::nodes::{Kind, Nodes, Style};
use crate::scan::{Piece, Statement};

/// The specification's limit on an implicit key is 1024 characters.
const MAX_KEY_LENGTH: usize = 1000;

pub(crate) fn sketch(text: &str, piece: &Piece) -> Option<Nodes> {
    let notes = &piece.notes;
    let untouched =
        !piece.broken && notes.faults.is_empty() && !notes.templated && piece.patches.iter().all(|patch| !patch.opaque);
    let has_directive = notes.directives.iter().any(|span| text[span.clone()].starts_with('%'));
    if !untouched || has_directive || !is_printable(text) {
        return None;
    }
    let mut sketch = Sketch { nodes: Nodes::default(), open: Vec::new(), depth: piece.base + piece.continued.len() };
    sketch.nodes.list.reserve(3 * piece.statements.len());
    let mut unopened_parts = piece.continued.iter().rev();
    // Where the last entry's value would stand, if it has none yet.
    let mut unfilled = None;
    for statement in &piece.statements {
        let value = value(text, statement)?;
        if !statement.simple {
            return None;
        }
        let Some(start) = statement.dash.or(statement.key.as_ref().map(|key| key.start)) else { continue };
        if statement.depth < sketch.depth {
            sketch.fill(unfilled);
            while sketch.depth > statement.depth + 1 || sketch.open.is_empty() {
                if sketch.close() {
                    let at = if sketch.depth == statement.depth + 1 { start } else { 0 };
                    sketch.open.push(sketch.nodes.push(unopened_parts.next()?.kind, at..at, None));
                }
            }
        } else {
            sketch.open(if statement.dash.is_some() { Kind::Sequence } else { Kind::Mapping }, start);
        }
        unfilled = statement.dash.map(|dash| dash + 1);
        if let Some(key) = &statement.key {
            if statement.dash.is_some() {
                sketch.open(Kind::Mapping, key.start);
            }
            let style = scalar_style(&text[key.clone()])?;
            if key.len() >= MAX_KEY_LENGTH || !text[key.end..].starts_with(':') {
                return None;
            }
            sketch.add(Kind::Scalar(style), key.clone());
            unfilled = Some(key.end + 1);
        }
        if let Some(kind) = value {
            let index = sketch.add(kind, statement.value.clone());
            if kind == Kind::Sequence {
                sketch.flow_items(index, text)?;
            }
            unfilled = None;
        }
    }
    sketch.fill(unfilled);
    while let Some(index) = sketch.open.pop() {
        sketch.nodes.close(index);
    }
    Some(sketch.nodes)
}

struct Sketch {
    nodes: Nodes,
    open: Vec<usize>,
    depth: usize,
}

impl Sketch {
    fn add(&mut self, kind: Kind, span: Span) -> usize {
        self.nodes.push(kind, span, self.open.last().copied())
    }

    /// Splitting at every comma cuts a quoted one or a nested collection into items that are not taken.
    fn flow_items(&mut self, sequence: usize, text: &str) -> Option<()> {
        let span = self.nodes.list[sequence].span();
        let mut at = span.start + 1;
        if span.len() > 2 {
            for padded in text[at..span.end - 1].split(',') {
                let (item, start) =
                    (padded.trim_matches(' '), at + padded.len() - padded.trim_start_matches(' ').len());
                let is_word = |word: &[u8], more: &[u8]| {
                    word.iter()
                        .all(|byte| byte.is_ascii_alphanumeric() || b" -_./=".contains(byte) || more.contains(byte))
                };
                let is_sound = match item.as_bytes() {
                    [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => is_word(inner, b"*:"),
                    plain => is_word(plain, b""),
                };
                if !is_sound {
                    return None;
                }
                let kind = Kind::Scalar(scalar_style(item)?);
                let index = self.nodes.push(kind, start..start + item.len(), Some(sequence));
                self.nodes.list[index].in_flow = true;
                at += padded.len() + 1;
            }
        }
        self.nodes.close(sequence);
        Some(())
    }

    fn fill(&mut self, position: Option<usize>) {
        if let Some(at) = position {
            self.add(Kind::Scalar(Style::Plain), at..at);
        }
    }

    fn open(&mut self, kind: Kind, start: usize) {
        let index = self.add(kind, start..start);
        self.open.push(index);
        self.depth += 1;
    }

    /// Closes the innermost collection, and tells whether the next one was opened by an earlier piece.
    fn close(&mut self) -> bool {
        if let Some(index) = self.open.pop() {
            self.nodes.close(index);
            self.depth -= 1;
        }
        self.open.is_empty()
    }
}

/// The kind of a statement's value, if it has one; the outer `None` is for a value that needs the grammar.
fn value(text: &str, statement: &Statement) -> Option<Option<Kind>> {
    Some(match (&text[statement.value.clone()], statement.style) {
        ("", _) => None,
        ("{}", _) => Some(Kind::Mapping),
        (flow, None) if flow.starts_with('[') && flow.ends_with(']') => Some(Kind::Sequence),
        (block, Some(style @ (Style::Literal | Style::Folded))) => {
            Some(block.contains('\n').then_some(Kind::Scalar(style))?)
        }
        (scalar, _) => Some(Kind::Scalar(scalar_style(scalar)?)),
    })
}

fn scalar_style(scalar: &str) -> Option<Style> {
    match scalar.as_bytes() {
        [b'"', ..] => scalar
            .split("\\\\")
            .flat_map(|part| part.split('\\').skip(1))
            .all(|escape| escape.starts_with(['"', 'n', 't']))
            .then_some(Style::DoubleQuoted),
        [b'\'', ..] => Some(Style::SingleQuoted),
        [b'-', next, ..] if next.is_ascii_graphic() && !scalar.contains('#') => Some(Style::Plain),
        [first, ..] if !b"-?:,[]{}#&*!|>%@`".contains(first) && !scalar.contains('#') => Some(Style::Plain),
        _ => None,
    }
}

/// Tabs, control characters and lone carriage returns are left to the grammar.
fn is_printable(text: &str) -> bool {
    let usual = text.bytes().fold(true, |usual, byte| usual & (matches!(byte, b' '..=b'~') | (byte == b'\n')));
    let allowed = |c: char| matches!(c, ' '..='~' | '\u{a0}'..='\u{d7ff}' | '\u{10000}'..);
    usual || text.lines().all(|line| line.chars().all(allowed))
}
