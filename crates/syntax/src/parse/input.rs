//! The text that tree-sitter is given for a piece, and the way back from its offsets to the piece's.

use crate::Span;
use crate::nodes::Kind;
use crate::scan::{Level, Patch, opener};

pub(crate) struct Input {
    pub text: String,
    /// Each patch's span in `text` and in the piece.
    moves: Vec<(Span, Span)>,
    opaque: Vec<Span>,
}

impl Input {
    /// `patches` are in order. One that begins inside an earlier one, or past the text, is passed over. `closers` are
    /// for the brackets that are open at the end.
    pub(crate) fn new(piece: &str, continued: &[Level], patches: &[Patch], closers: &str) -> Self {
        let mut text = String::with_capacity(piece.len().min(4096) + 64);
        write_stand_ins(continued, &mut text);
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
        text.push_str(closers);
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

/// Writes the start of each collection that a piece begins inside, with an entry that holds the next. The keys of
/// these entries do not matter to the grammar.
fn write_stand_ins(continued: &[Level], text: &mut String) {
    for (depth, level) in continued.iter().enumerate() {
        let inner = continued.get(depth + 1);
        let is_mapping = level.kind == Kind::Mapping;
        if level.is_flow {
            text.extend([opener(level.kind), if is_mapping && inner.is_some() { "x: " } else { "" }]);
        } else if let Some(inner) = inner {
            text.extend(std::iter::repeat_n(' ', level.column));
            text.extend([if is_mapping { "x:" } else { "-" }, if inner.is_flow { " " } else { "\n" }]);
        }
    }
}
