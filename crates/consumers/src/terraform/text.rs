//! A string that remembers where its parts are written.

use std::path::Path;
use std::sync::Arc;

use yamlens_model::Span;
use yamlens_model::source_map::SourceMap;

use super::value::{Site, Value};

/// Stands for a part that is not known. The YAML parser takes it for a placeholder.
pub(super) const UNKNOWN: &str = "${…}";

#[derive(Clone, Default)]
pub struct Text {
    pub content: String,
    /// The runs that are copied byte for byte from a heredoc or a template: the file, and the offset there.
    pub copies: SourceMap<(Arc<Path>, usize)>,
    /// What its own `${…}` have printed, in order. Those of the texts that were put in are not listed.
    pub holes: Vec<Hole>,
    /// The runs that `yamlencode` has made.
    pub encodings: Vec<(Span, Arc<Encoding>)>,
    pub home: Option<Home>,
    pub has_unknown: bool,
    /// A part of it rests on a variable's default.
    pub has_default: bool,
    /// How many conditions were taken to be true or false without being known.
    pub guesses: usize,
}

/// What a whole text is written as.
#[derive(Clone)]
pub struct Home {
    /// The heredoc, or the call that reads the file.
    pub site: Site,
    pub form: Form,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Form {
    Heredoc { marker: String },
    Template(Arc<Path>),
    File(Arc<Path>),
}

#[derive(Clone)]
pub struct Hole {
    pub printed: Span,
    /// The `${…}`.
    pub site: Site,
    /// The expression inside it.
    pub expression: Span,
    pub value: Value,
}

/// One call of `yamlencode`.
pub struct Encoding {
    pub call: Site,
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
    pub(super) fn copy(&mut self, run: &str, file: &Arc<Path>, offset: usize) {
        if !run.is_empty() {
            self.copies.push(self.content.len()..self.content.len() + run.len(), (file.clone(), offset));
            self.content += run;
        }
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.append_part(other, 0..other.content.len());
    }

    pub(super) fn append_part(&mut self, other: &Self, part: Span) {
        let start = self.content.len();
        let clipped = |span: &Span| span.start.max(part.start)..span.end.min(part.end);
        let moved = |span: Span| start + span.start - part.start..start + span.end - part.start;
        for piece in other.copies.pieces_in(&part) {
            let (kept, (file, offset)) = (clipped(&piece.span), &piece.origin);
            self.copies.push(moved(kept.clone()), (file.clone(), offset + kept.start - piece.span.start));
        }
        // An encoding is known by where it starts.
        let starting_here = other.encodings.iter().filter(|(span, _)| part.contains(&span.start));
        self.encodings.extend(starting_here.map(|(span, encoding)| (moved(clipped(span)), encoding.clone())));
        self.content += &other.content[part];
        self.has_unknown |= other.has_unknown;
        self.has_default |= other.has_default;
        self.guesses += if start == 0 || self.guesses < other.guesses { other.guesses } else { 0 };
    }

    /// The same text with each of some runs replaced. `runs` are in order, and each lies in a hole or outside all.
    pub fn replacing(&self, runs: &[(Span, &str)]) -> Self {
        let (mut result, mut copied) = (Self { home: self.home.clone(), ..Self::default() }, 0);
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
        let moved_hole =
            |hole: &Hole| Hole { printed: moved(hole.printed.start)..moved(hole.printed.end), ..hole.clone() };
        Self { holes: self.holes.iter().map(moved_hole).collect(), guesses: self.guesses, ..result }
    }

    /// The same text without what these holes have printed.
    pub fn hiding(&self, holes: &[&Hole]) -> Self {
        let runs: Vec<_> = holes.iter().map(|hole| (hole.printed.clone(), UNKNOWN)).collect();
        Self { has_unknown: true, ..self.replacing(&runs) }
    }

    /// The hole that has printed a part of a span, or in which an empty span lies.
    pub fn hole_in(&self, span: &Span) -> Option<&Hole> {
        let touches = |hole: &&Hole| match span.is_empty() || hole.printed.is_empty() {
            true => hole.printed.start <= span.end && span.start <= hole.printed.end,
            false => hole.printed.start < span.end && span.start < hole.printed.end,
        };
        self.holes.iter().find(touches)
    }

    /// The file that it is read from, as a template or as it stands.
    pub fn file(&self) -> Option<&Arc<Path>> {
        match &self.home.as_ref()?.form {
            Form::Template(path) | Form::File(path) => Some(path),
            Form::Heredoc { .. } => None,
        }
    }
}
