//! The text that tree-sitter is given for a piece, and the way back from its offsets to the piece's.

use std::borrow::Cow;

use crate::Span;
use crate::scan::Level;
use crate::tree::Kind;

/// Replaces a span of a piece for the parser's eyes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Patch {
    pub span: Span,
    pub text: Cow<'static, str>,
    /// The meaning of a scalar that touches this span is unknown.
    pub opaque: bool,
}

impl Patch {
    pub(crate) fn mask(span: Span, text: &'static str) -> Self {
        Self { span, text: text.into(), opaque: true }
    }
}

pub(crate) struct Input {
    pub text: String,
    /// Each patch's span in `text` and in the piece.
    moves: Vec<(Span, Span)>,
    opaque: Vec<Span>,
}

impl Input {
    /// `patches` are in order. One that begins inside an earlier one, or past the text, is passed over.
    pub(crate) fn new(piece: &str, continued: &[Level], patches: &[Patch]) -> Self {
        let mut text = String::with_capacity(piece.len().min(4096) + 64);
        // Stand-ins for the entries that the piece begins inside. Their keys do not matter to the grammar.
        for level in &continued[..continued.len().saturating_sub(1)] {
            text.extend(std::iter::repeat_n(' ', level.column));
            text.push_str(if level.kind == Kind::Sequence { "-\n" } else { "x:\n" });
        }
        let (mut moves, mut opaque) = (vec![(0..text.len(), 0..0)], Vec::new());
        let mut copied = 0;
        for patch in patches {
            if patch.span.start < copied || patch.span.end > piece.len() {
                continue;
            }
            text.push_str(&piece[copied..patch.span.start]);
            moves.push((text.len()..text.len() + patch.text.len(), patch.span.clone()));
            text.push_str(&patch.text);
            copied = patch.span.end;
            if patch.opaque {
                // An empty value stands right after its colon, before the blanks.
                opaque.push(piece[..patch.span.start].trim_end_matches([' ', '\t']).len()..patch.span.end);
            }
        }
        text.push_str(&piece[copied..]);
        text.push('\n');
        Self { text, moves, opaque }
    }

    /// Where something that starts at `offset` starts in the piece.
    pub(crate) fn start(&self, offset: usize) -> usize {
        let (new, old) = &self.moves[self.moves.partition_point(|(new, _)| new.start <= offset) - 1];
        if offset < new.end { old.start } else { old.end + offset - new.end }
    }

    /// Where something that ends at `offset` ends in the piece.
    pub(crate) fn end(&self, offset: usize) -> usize {
        let (new, old) = &self.moves[self.moves.partition_point(|(new, _)| new.start < offset).saturating_sub(1)];
        old.end + offset.saturating_sub(new.end)
    }

    pub(crate) fn is_opaque(&self, span: &Span) -> bool {
        let first = self.opaque.partition_point(|masked| masked.end < span.start);
        self.opaque.get(first).is_some_and(|masked| masked.start <= span.end)
    }
}
