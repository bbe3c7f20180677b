//! Text that remembers where each of its parts came from.

use crate::Span;
use crate::id::ValueId;
use crate::parse::Template;

/// Stands for text that is not known. It looks like an action, so that whatever skips actions skips it too.
pub const HOLE: &str = "{{…}}";

#[derive(Clone, Default)]
pub struct Text<'a> {
    pub string: String,
    /// In order, and without overlaps.
    pub marks: Vec<Mark<'a>>,
    /// It has holes, or rests on a guess, so nothing follows from its content.
    pub is_vague: bool,
    /// It rests on a guess, so even what stands around its holes may be different.
    pub is_guessed: bool,
}

/// Says where one piece of a [`Text`] came from.
#[derive(Clone)]
pub struct Mark<'a> {
    pub span: Span,
    pub provenance: Provenance,
    /// The literal text, or the innermost action that printed this piece.
    pub site: Option<(&'a Template, Span)>,
    /// It is printed with the values as they are, and not only if they were different.
    pub is_sure: bool,
    /// No earlier pass has taken the branch that prints it.
    pub is_new: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// It stands in a template, outside any action.
    Literal,
    /// An action made it, from no input in particular.
    Computed,
    Input(ValueId, Output),
    /// A serialiser wrote it as the key of this input.
    Key(ValueId),
    /// It is empty, and stands where a branch that prints something was not taken.
    Skipped,
}

/// How a value became text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Output {
    /// As Go prints it.
    Printed,
    /// By a serialiser, which keeps its type.
    Carried,
    /// By this `printf` verb, which does not fit its type.
    Garbled(char),
    /// After a function made something else of it.
    Converted,
    Unknown,
}

impl Mark<'_> {
    pub fn new(span: Span, provenance: Provenance) -> Self {
        Self { span, provenance, site: None, is_sure: true, is_new: true }
    }

    /// The input that it was made from, and how.
    pub fn input(&self) -> Option<(ValueId, Output)> {
        match self.provenance {
            Provenance::Input(id, output) => Some((id, output)),
            _ => None,
        }
    }
}

/// Where a replaced span stood, and where its replacement stands.
struct Replacement {
    old: Span,
    new: Span,
}

impl<'a> Text<'a> {
    pub fn new(string: impl Into<String>) -> Self {
        Self { string: string.into(), ..Self::default() }
    }

    pub(crate) fn hole() -> Self {
        Self { is_vague: true, ..Self::new(HOLE) }
    }

    /// Marks the whole text as made from one input, or from none.
    pub fn made_from(mut self, input: Option<ValueId>, output: Output) -> Self {
        let mark = input.map(|id| Mark::new(0..self.string.len(), Provenance::Input(id, output)));
        self.marks = mark.into_iter().collect();
        self
    }

    pub fn append(&mut self, other: &Self) {
        let shift = self.string.len();
        let shifted = |mark: &Mark<'a>| Mark { span: shift + mark.span.start..shift + mark.span.end, ..mark.clone() };
        self.marks.extend(other.marks.iter().map(shifted));
        self.string += &other.string;
        self.is_vague |= other.is_vague;
        self.is_guessed |= other.is_guessed;
    }

    /// The marks that overlap a span.
    pub fn marks_in(&self, span: &Span) -> &[Mark<'a>] {
        let from_start = &self.marks[self.marks.partition_point(|mark| mark.span.end <= span.start)..];
        &from_start[..from_start.partition_point(|mark| mark.span.start < span.end)]
    }

    /// The input that the byte at an offset was made from.
    pub(crate) fn input_at(&self, offset: usize) -> Option<ValueId> {
        self.marks_in(&(offset..offset + 1)).first()?.input().map(|(id, _)| id)
    }

    /// Whether it has any characters, if that is known.
    pub(crate) fn is_filled(&self) -> Option<bool> {
        if !self.is_vague {
            return Some(!self.string.is_empty());
        }
        // What stands before the first hole is there whatever the hole is. Blanks may have been left by a trim.
        let is_known = |offset: usize| {
            let mark = self.marks.get(self.marks.partition_point(|mark| mark.span.end <= offset));
            !self.is_guessed
                || mark.is_some_and(|mark| mark.is_sure && mark.site.is_some() && mark.span.contains(&offset))
        };
        let start = self.string.len() - self.string.trim_start().len();
        (start < self.string.len() && !self.string[start..].starts_with("{{") && is_known(start)).then_some(true)
    }

    /// The text with some spans replaced. They are in order, and what is inserted at a mark's edge stays outside it.
    pub(crate) fn edited<'e>(&self, edits: impl IntoIterator<Item = (Span, &'e str)>) -> Self {
        let mut string = String::new();
        let mut copied_to = 0;
        let mut replacements = Vec::new();
        for (old, inserted) in edits {
            string += &self.string[copied_to..old.start];
            copied_to = old.end;
            replacements.push(Replacement { old, new: string.len()..string.len() + inserted.len() });
            string += inserted;
        }
        string += &self.string[copied_to..];
        let marks = self.marks.iter().filter_map(|mark| moved(mark, &replacements)).collect();
        Self { string, marks, ..*self }
    }

    pub(crate) fn slice(&self, span: Span) -> Self {
        self.edited([(0..span.start, ""), (span.end..self.string.len(), "")])
    }

    /// Other text that stands for all of this one, as its base64 form does.
    pub fn recast(&self, string: String) -> Self {
        let recast = if self.is_vague { Self::hole() } else { Self::new(string) };
        match self.marks.iter().find_map(Mark::input) {
            Some((id, Output::Carried)) => recast.made_from(Some(id), Output::Converted),
            Some((id, output)) => recast.made_from(Some(id), output),
            None => recast,
        }
    }
}

/// A mark after the replacements, unless they have removed all of its text.
fn moved<'a>(mark: &Mark<'a>, replacements: &[Replacement]) -> Option<Mark<'a>> {
    let after = |count: usize, offset: usize| match replacements[..count].last() {
        Some(Replacement { old, new }) => new.end + offset.saturating_sub(old.end),
        None => offset,
    };
    let Span { start, end } = mark.span;
    let before_start = replacements.partition_point(|it| it.old.start < start || it.old.end <= start);
    let before_end = replacements.partition_point(|it| it.old.start < end);
    let new_start = after(before_start, start);
    let new_end = after(before_end, end).max(new_start);
    (new_start < new_end || start == end).then(|| Mark { span: new_start..new_end, ..mark.clone() })
}
