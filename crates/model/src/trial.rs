//! Some fixes that are tried together on a copy of a file, and what is held against them.

use rustc_hash::FxHashSet;

use super::file::File;
use crate::Span;

/// A file, and its copy with the fixes applied.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub before: File<'a>,
    pub after: File<'a>,
    /// In order, and without overlaps.
    pub changes: &'a [Change],
}

/// One edit, with its place in either text.
pub struct Change {
    /// The number of the fix that it belongs to.
    pub fix: usize,
    pub before: Span,
    pub after: Span,
}

#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
}

impl Change {
    fn span(&self, side: Side) -> &Span {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }
}

impl<'a> Trial<'a> {
    pub fn file(self, side: Side) -> File<'a> {
        match side {
            Side::Before => self.before,
            Side::After => self.after,
        }
    }

    /// The changes that overlap a span, or border on it.
    pub fn changes_at(self, span: &Span, side: Side) -> &'a [Change] {
        let from_start = &self.changes[self.changes.partition_point(|change| change.span(side).end < span.start)..];
        &from_start[..from_start.partition_point(|change| change.span(side).start <= span.end)]
    }

    /// What a span of the file becomes in the copy. It takes in the changes at its edges.
    pub fn moved(self, span: &Span) -> Span {
        let shifted = |earlier: usize, offset: usize| match self.changes[..earlier].last() {
            Some(change) => change.after.end + offset.saturating_sub(change.before.end),
            None => offset,
        };
        let before_start =
            self.changes.partition_point(|change| change.before.start < span.start && change.before.end <= span.start);
        let start = shifted(before_start, span.start);
        let start = self.changes.get(before_start).map_or(start, |next| start.min(next.after.start));
        start..shifted(self.changes.partition_point(|change| change.before.start <= span.end), span.end)
    }
}

/// What keeps the fixes of a trial from being safe.
#[derive(Default)]
pub struct Objections {
    pub against: FxHashSet<usize>,
    /// Something has changed that cannot be put down to one fix. They are then tried in smaller groups.
    pub is_unexplained: bool,
}

impl Objections {
    /// Objects to these fixes, or to the whole trial if there are none.
    pub fn blame(&mut self, fixes: impl IntoIterator<Item = usize>) {
        let mut fixes = fixes.into_iter().peekable();
        self.is_unexplained |= fixes.peek().is_none();
        self.against.extend(fixes);
    }

    pub fn blame_changes(&mut self, changes: &[Change]) {
        self.blame(changes.iter().map(|change| change.fix));
    }
}
