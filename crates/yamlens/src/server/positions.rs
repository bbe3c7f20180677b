//! Between byte offsets and the protocol's positions.

use ropey::Rope;
use tower_lsp::lsp_types::{Position, Range, TextEdit};
use yamlens_analysis::{Edit, Span};

/// What a position's `character` counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    /// A position past the end of its line or of the text means that end, and one inside a character its start.
    pub(super) fn offset(self, position: Position, rope: &Rope) -> usize {
        let Some(line) = rope.get_line(position.line as usize) else { return rope.len_bytes() };
        let line_end = line.chars_at(line.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
        let wanted = position.character as usize;
        let characters = match self {
            Self::Utf8 => line.byte_to_char(wanted.min(line.len_bytes())),
            Self::Utf16 => line.utf16_cu_to_char(wanted.min(line.len_utf16_cu())),
        };
        rope.line_to_byte(position.line as usize) + line.char_to_byte(characters.min(line.len_chars() - line_end))
    }

    pub(super) fn span(self, range: Range, rope: &Rope) -> Span {
        let (start, end) = (self.offset(range.start, rope), self.offset(range.end, rope));
        start.min(end)..start.max(end)
    }

    pub(super) fn position(self, offset: usize, rope: &Rope) -> Position {
        let offset = offset.min(rope.len_bytes());
        let line = rope.byte_to_line(offset);
        let start = rope.line_to_byte(line);
        let units = |offset: usize| rope.char_to_utf16_cu(rope.byte_to_char(offset));
        let character = match self {
            Self::Utf16 if rope.len_chars() != rope.len_bytes() => units(offset) - units(start),
            _ => offset - start,
        };
        Position::new(line as u32, character as u32)
    }

    pub(super) fn range(self, span: &Span, rope: &Rope) -> Range {
        Range::new(self.position(span.start, rope), self.position(span.end, rope))
    }

    pub(super) fn edits(self, edits: &[Edit], rope: &Rope) -> Vec<TextEdit> {
        edits.iter().map(|edit| TextEdit::new(self.range(&edit.span, rope), edit.text.clone())).collect()
    }
}
