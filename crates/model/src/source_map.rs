//! Maps offsets in a derived text, such as an embedded file or a rendered template, back to the original.

use crate::Span;

/// A run of the made text that comes from one place.
#[derive(Clone, Debug)]
pub struct Piece<Origin> {
    pub span: Span,
    pub origin: Origin,
}

/// The pieces of a made text, in order and without overlaps.
#[derive(Clone, Debug)]
pub struct SourceMap<Origin> {
    pieces: Vec<Piece<Origin>>,
}

impl<Origin> Default for SourceMap<Origin> {
    fn default() -> Self {
        Self { pieces: Vec::new() }
    }
}

impl<Origin> SourceMap<Origin> {
    /// Adds a piece after all others.
    pub fn push(&mut self, span: Span, origin: Origin) {
        self.pieces.push(Piece { span, origin });
    }

    pub fn pieces(&self) -> &[Piece<Origin>] {
        &self.pieces
    }

    /// The pieces that overlap a span.
    pub fn pieces_in(&self, span: &Span) -> &[Piece<Origin>] {
        let from_start = &self.pieces[self.pieces.partition_point(|piece| piece.span.end <= span.start)..];
        &from_start[..from_start.partition_point(|piece| piece.span.start < span.end)]
    }

    /// The first piece that holds all of a span.
    pub fn piece_around(&self, span: &Span) -> Option<&Piece<Origin>> {
        let reaching_end = self.pieces.get(self.pieces.partition_point(|piece| piece.span.end < span.end));
        reaching_end.filter(|piece| piece.span.start <= span.start)
    }

    /// The piece that an offset lies in. At the border of two, it is the later one.
    pub fn piece_at(&self, offset: usize) -> Option<&Piece<Origin>> {
        self.pieces[..self.pieces.partition_point(|piece| piece.span.start <= offset)].last()
    }
}

/// A text that is copied together from parts of one original. Each piece's origin is its offset in the original.
#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    pub map: SourceMap<usize>,
}

impl Excerpt {
    /// Copies a part of the original that comes after those copied so far.
    pub fn copy(&mut self, original: &str, part: Span) {
        self.map.push(self.text.len()..self.text.len() + part.len(), part.start);
        self.text.push_str(&original[part]);
    }
}

impl SourceMap<usize> {
    pub fn to_original(&self, offset: usize) -> usize {
        self.piece_at(offset).map_or(0, |piece| piece.origin + offset - piece.span.start)
    }

    /// The last piece that is copied from this offset of the original or from before it.
    pub fn piece_from(&self, offset: usize) -> Option<&Piece<usize>> {
        self.pieces[..self.pieces.partition_point(|piece| piece.origin <= offset)].last()
    }

    /// `None` for an offset in a part that was left out.
    pub fn to_excerpt(&self, offset: usize) -> Option<usize> {
        let piece = self.piece_from(offset)?;
        let found = piece.span.start + offset - piece.origin;
        let is_very_end = self.pieces.last().is_some_and(|last| found == last.span.end && last.origin == piece.origin);
        (found < piece.span.end || is_very_end).then_some(found)
    }
}
