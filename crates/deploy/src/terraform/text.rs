//! A string that remembers where its parts are written.

use std::sync::Arc;

use yamlens_model::Span;
use yamlens_model::source_map::SourceMap;
use yamlens_model::value::FileRange;
use yamlens_workspace::FileId;

use super::value::Value;

/// Stands for a part that is not known. The YAML parser takes it for a placeholder.
pub(super) const UNKNOWN: &str = "${…}";

#[derive(Clone, Default)]
pub struct Text {
    pub content: String,
    /// The runs that are copied byte for byte from a heredoc or a template: the file, and the offset there.
    pub copies: SourceMap<(FileId, usize)>,
    /// What its own `${…}` have printed, in order. Those of the texts that were put in are not listed.
    pub interpolations: Vec<Interpolation>,
    /// The runs that `yamlencode` has made.
    pub encodings: Vec<(Span, Arc<Encoding>)>,
    pub origin: Option<TextOrigin>,
    pub has_unknown: bool,
    /// A part of it rests on a variable's default.
    pub has_default: bool,
    /// How many conditions were taken to be true or false without being known.
    pub guesses: usize,
}

/// What a whole text is written as.
#[derive(Clone)]
pub struct TextOrigin {
    /// The heredoc, or the call that reads the file.
    pub range: FileRange,
    pub form: Form,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Form {
    Heredoc {
        marker: String,
    },
    Template(FileId),
    /// `start` is how much of it has been trimmed off.
    File {
        file: FileId,
        start: usize,
    },
}

#[derive(Clone)]
pub struct Interpolation {
    pub printed: Span,
    /// The `${…}`.
    pub range: FileRange,
    /// The expression inside it.
    pub expression: Span,
    pub value: Value,
}

/// One call of `yamlencode`.
pub struct Encoding {
    pub call: FileRange,
    pub argument: Span,
    pub value: Value,
}

impl Text {
    /// A text that is not copied from anywhere.
    pub(super) fn made(content: &str) -> Self {
        Self { content: content.into(), ..Self::default() }
    }

    pub(super) fn unknown() -> Self {
        Self { has_unknown: true, ..Self::made(UNKNOWN) }
    }

    /// Adds a run that stands at `offset` in `file`.
    pub(super) fn copy(&mut self, run: &str, file: FileId, offset: usize) {
        if !run.is_empty() {
            self.copies.push(self.content.len()..self.content.len() + run.len(), (file, offset));
            self.content += run;
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.append_part(other, 0..other.content.len());
    }

    fn append_part(&mut self, other: &Self, part: Span) {
        let start = self.content.len();
        let clipped = |span: &Span| span.start.max(part.start)..span.end.min(part.end);
        let moved = |span: Span| start + span.start - part.start..start + span.end - part.start;
        for piece in other.copies.pieces_in(&part) {
            let (kept, (file, offset)) = (clipped(&piece.span), &piece.origin);
            self.copies.push(moved(kept.clone()), (*file, offset + kept.start - piece.span.start));
        }
        // An encoding is known by where it starts.
        let starting_here = other.encodings.iter().filter(|(span, _)| part.contains(&span.start));
        self.encodings.extend(starting_here.map(|(span, encoding)| (moved(clipped(span)), encoding.clone())));
        self.content += &other.content[part];
        self.has_unknown |= other.has_unknown;
        self.has_default |= other.has_default;
        self.guesses += if start == 0 || self.guesses < other.guesses { other.guesses } else { 0 };
    }

    /// The same text with each of some runs replaced. `runs` are in order, and each lies in an interpolation or outside all.
    pub fn replacing(&self, runs: &[(Span, &str)]) -> Self {
        let (mut result, mut copied) = (Self { origin: self.origin.clone(), ..Self::default() }, 0);
        // Where each run ends, before and after.
        let mut ends = Vec::new();
        for (run, replacement) in runs {
            result.append_part(self, copied..run.start);
            result.content += replacement;
            copied = run.end;
            ends.push((copied, result.content.len()));
        }
        result.append_part(self, copied..self.content.len());
        let moved = |offset: usize| match ends[..ends.partition_point(|(before, _)| *before <= offset)].last() {
            Some((before, after)) => after + offset - before,
            None => offset.min(result.content.len()),
        };
        let moved_interpolation = |interpolation: &Interpolation| Interpolation {
            printed: moved(interpolation.printed.start)..moved(interpolation.printed.end),
            ..interpolation.clone()
        };
        Self {
            interpolations: self.interpolations.iter().map(moved_interpolation).collect(),
            guesses: self.guesses,
            ..result
        }
    }

    /// The same text without what these interpolations have printed.
    pub fn hiding(&self, interpolations: &[&Interpolation]) -> Self {
        let runs: Vec<_> =
            interpolations.iter().map(|interpolation| (interpolation.printed.clone(), UNKNOWN)).collect();
        Self { has_unknown: true, ..self.replacing(&runs) }
    }

    /// The interpolation that has printed a part of a span, or in which an empty span lies.
    pub fn interpolation_in(&self, span: &Span) -> Option<&Interpolation> {
        let first = self.interpolations.partition_point(|it| it.printed.end < span.start);
        let mut near = self.interpolations[first..].iter().take_while(|it| it.printed.start <= span.end);
        near.find(|Interpolation { printed, .. }| {
            span.is_empty() || printed.is_empty() || (printed.start < span.end && span.start < printed.end)
        })
    }

    /// The file that it is read from, as a template or as it stands.
    pub fn file(&self) -> Option<FileId> {
        match self.origin.as_ref()?.form {
            Form::Template(file) | Form::File { file, .. } => Some(file),
            Form::Heredoc { .. } => None,
        }
    }

    /// The text as a glob, with `*` for each part that is unknown or that a caller may replace.
    pub(super) fn as_path_pattern(&self) -> String {
        let from_variables: Vec<&Interpolation> = self.interpolations.iter().filter(|it| it.value.is_default).collect();
        let content = self.hiding(&from_variables).content;
        let mut parts = content.split("${");
        let mut pattern = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            if !pattern.ends_with('*') {
                pattern.push('*');
            }
            pattern += part.split_once('}').map_or(part, |(_, rest)| rest);
        }
        pattern
    }

    /// Where a span is written, if it is all one copied run.
    pub fn copied_from(&self, span: &Span) -> Option<FileRange> {
        let piece = self.copies.piece_around(span)?;
        let start = piece.origin.1 + span.start - piece.span.start;
        Some(FileRange { file: piece.origin.0, span: start..start + span.len() })
    }

    /// Where a span is written, with all of each interpolation that it touches.
    pub fn original_range(&self, span: &Span) -> Option<FileRange> {
        if let Some(TextOrigin { form: Form::File { file, start }, .. }) = &self.origin {
            return Some(FileRange { file: *file, span: start + span.start..start + span.end });
        }
        if let Some(range) = self.copied_from(span)
            && (!span.is_empty() || self.interpolation_in(span).is_none())
        {
            return Some(range);
        }
        let first = self.range_of_byte(span.start).or_else(|| Some(self.interpolation_in(span)?.range.clone()))?;
        let last = self.range_of_byte(span.end.saturating_sub(1).max(span.start));
        // A loop may have printed the end from an earlier place.
        let last = last.filter(|last| last.file == first.file && last.span.end >= first.span.end);
        Some(FileRange { span: first.span.start..last.map_or(first.span.end, |last| last.span.end), ..first })
    }

    fn range_of_byte(&self, offset: usize) -> Option<FileRange> {
        let next = self.interpolations.get(self.interpolations.partition_point(|it| it.printed.end <= offset));
        match next {
            Some(interpolation) if interpolation.printed.contains(&offset) => Some(interpolation.range.clone()),
            _ => self
                .copied_from(&(self.content.floor_char_boundary(offset)..self.content.ceil_char_boundary(offset + 1))),
        }
    }

    /// Each place at which an offset of a file comes out in this text. One inside an interpolation is its start.
    pub fn offsets_from(&self, file: FileId, offset: usize) -> Vec<usize> {
        let is_here = |it: &&Interpolation| it.range.file == file && it.range.span.contains(&offset);
        let mut offsets: Vec<usize> = self.interpolations.iter().filter(is_here).map(|it| it.printed.start).collect();
        for piece in self.copies.pieces() {
            let (from, start) = piece.origin;
            if from == file && (start..start + piece.span.len()).contains(&offset) {
                offsets.push(piece.span.start + offset - start);
            }
        }
        offsets
    }
}
