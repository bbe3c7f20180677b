//! Text that remembers where each of its parts came from.

use super::template::Template;
use super::values::Key;
use crate::Span;

/// Stands for text that is not known. To the YAML parser it is a placeholder like any other.
pub(super) const HOLE: &str = "{{…}}";

#[derive(Clone, Default)]
pub(super) struct Text<'a> {
    pub string: String,
    /// In order, and without overlaps.
    pub marks: Vec<Mark<'a>>,
    /// It has holes, or rests on a guess, so nothing follows from its content.
    pub vague: bool,
}

#[derive(Clone)]
pub(super) struct Mark<'a> {
    pub span: Span,
    pub source: Source,
    /// The literal text, or the innermost action that printed this.
    pub site: Option<(&'a Template, Span)>,
    /// It is printed with the values as they are, and not only if they were different.
    pub sure: bool,
    /// No earlier pass has taken the branch that prints it.
    pub is_new: bool,
}

impl Mark<'_> {
    pub(super) fn new(span: Span, source: Source) -> Self {
        Self { span, source, site: None, sure: true, is_new: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Literal,
    /// An action made it, from no value in particular.
    Computed,
    Value(Key, Way),
}

/// How a value became text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Way {
    /// As Go prints it.
    Printed,
    /// By `toYaml` or `toJson`, which keep its type.
    Carried,
    /// By a `printf` verb that does not fit its type.
    Garbled(char),
    /// After a function made something else of it.
    Converted,
    Unknown,
}

impl<'a> Text<'a> {
    pub(super) fn new(string: impl Into<String>) -> Self {
        Self { string: string.into(), ..Self::default() }
    }

    pub(super) fn hole() -> Self {
        Self { vague: true, ..Self::new(HOLE) }
    }

    /// Marks the whole text as made from one value.
    pub(super) fn of_value(mut self, key: Option<Key>, way: Way) -> Self {
        let span = 0..self.string.len();
        let mark = key.map(|key| Mark::new(span, Source::Value(key, way)));
        self.marks = mark.into_iter().collect();
        self
    }

    pub(super) fn append(&mut self, other: &Self) {
        let moved = |span: &Span| self.string.len() + span.start..self.string.len() + span.end;
        self.marks.extend(other.marks.iter().map(|mark| Mark { span: moved(&mark.span), ..mark.clone() }));
        self.string += &other.string;
        self.vague |= other.vague;
    }

    /// The text with some spans replaced. They are in order, and what is inserted at a mark's edge stays outside it.
    pub(super) fn edited<'e>(&self, edits: impl IntoIterator<Item = (Span, &'e str)>) -> Self {
        let (mut string, mut copied, mut moves) = (String::new(), 0, Vec::new());
        for (span, replacement) in edits {
            string += &self.string[copied..span.start];
            copied = span.end;
            moves.push((span, string.len()..string.len() + replacement.len()));
            string += replacement;
        }
        string += &self.string[copied..];
        let moved = |offset: usize, edits_before: usize| match moves[..edits_before].last() {
            Some((old, new)) => new.end + offset.saturating_sub(old.end),
            None => offset,
        };
        let marks = self.marks.iter().filter_map(|mark| {
            let Span { start, end } = mark.span;
            let new_start = moved(start, moves.partition_point(|(old, _)| old.start < start || old.end <= start));
            let new_end = moved(end, moves.partition_point(|(old, _)| old.start < end)).max(new_start);
            (new_start < new_end || start == end).then(|| Mark { span: new_start..new_end, ..mark.clone() })
        });
        Self { marks: marks.collect(), string, vague: self.vague }
    }

    pub(super) fn slice(&self, span: Span) -> Self {
        self.edited([(0..span.start, ""), (span.end..self.string.len(), "")])
    }

    /// Other text that stands for all of this one, as its base64 form does.
    pub(super) fn recast(&self, string: String) -> Self {
        let first = self.marks.iter().find_map(|mark| match mark.source {
            Source::Value(key, Way::Carried) => Some((key, Way::Converted)),
            Source::Value(key, way) => Some((key, way)),
            _ => None,
        });
        let recast = if self.vague { Self::hole() } else { Self::new(string) };
        recast.of_value(first.map(|(key, _)| key), first.map_or(Way::Unknown, |(_, way)| way))
    }
}
