//! Works out what a half-typed or badly indented line was meant to be, from the lines around it.

use super::levels::{Level, Placement};
use super::{Awaiting, Scanner, Statement};
use crate::FaultKind;
use crate::nodes::Kind;

/// How many lines below a bare word are searched for the key that shows the word to be an unfinished entry.
const MAX_LINES_AHEAD: usize = 40;

/// A line that opens an entry.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    column: usize,
    kind: Kind,
}

impl Scanner<'_> {
    /// The column that the entry at `first` is taken to stand in, and where it goes.
    pub(super) fn place(&self, first: usize, spaces: usize, tabs: usize, kind: Kind) -> (usize, Placement) {
        let suits = |column: &usize| self.suits_next_line(first, Entry { column: *column, kind });
        if tabs > 0 {
            let columns = self.state.columns_for_tabs(spaces, tabs, kind);
            let column = columns.iter().copied().find(suits).or(columns.first().copied()).unwrap_or(0);
            return (column, self.state.placement(column, kind));
        }
        match self.state.placement(spaces, kind) {
            // The line is out of place alone, and has not taken those below along.
            placement @ Placement::Shifted(depth) if !suits(&spaces) => {
                (Some(self.state.levels[depth].column).filter(suits).unwrap_or(spaces), placement)
            }
            placement => (spaces, placement),
        }
    }

    /// Whether the next line has a place, if the line at `first` is this entry.
    fn suits_next_line(&self, first: usize, entry: Entry) -> bool {
        let Some(next) = self.next_entry(first) else { return true };
        if Level::new(entry.column, entry.kind).can_hold(next.column, next.kind) {
            let lacks_value = |colon: usize| {
                let value = self.text.skip_properties(self.text.skip_blanks(colon + 1));
                self.text.ends_content(value) || matches!(self.text.byte(value), b'|' | b'>')
            };
            return self.is_marker(first) || self.key(first).is_none_or(|key| lacks_value(key.colon));
        }
        let outer = self.state.levels.iter().filter(|level| level.column <= entry.column);
        let mut open = outer.map(|level| (level.column, level.kind)).chain([(entry.column, entry.kind)]);
        open.any(|level| level == (next.column, next.kind))
    }

    /// The entry on the line after the one that holds `at`.
    fn next_entry(&self, at: usize) -> Option<Entry> {
        let start = self.text.next_content(self.text.line_end(at))?;
        let column = self.text.indent(start);
        match self.text.byte(start + column) {
            b'\t' => None,
            b'-' if self.is_marker(start + column) => Some(Entry { column, kind: Kind::Sequence }),
            _ => self.key(start + column).map(|_| Entry { column, kind: Kind::Mapping }),
        }
    }

    /// The entry on the next line, if it would be a child of the innermost entry.
    pub(super) fn entry_below(&self, at: usize) -> Option<Entry> {
        self.next_entry(at)
            .filter(|next| self.state.levels.last().is_none_or(|top| top.can_hold(next.column, next.kind)))
    }

    /// The kind of entry that a plain value in `column`, alone on its line and ending at `at`, was going to be.
    /// Items below it may be more of its text, but a key cannot.
    pub(super) fn unfinished_first_entry(&self, column: usize, at: usize) -> Option<Kind> {
        let below = self.entry_below(at).filter(|below| below.column >= column)?;
        if below.kind == Kind::Mapping {
            return Some(Kind::Mapping);
        }
        let next_line = |at: &usize| self.text.next_content(self.text.line_end(*at));
        let lines = std::iter::successors(next_line(&at), next_line).take(MAX_LINES_AHEAD);
        let inside = lines.take_while(|line| self.state.is_inside(self.text.indent(*line)));
        let mut entries = inside.map(|line| (self.text.indent(line), line + self.text.indent(line)));
        let (key_column, first) = entries.find(|(_, first)| self.text.plain_key(*first).colon.is_some())?;
        let among_items = below.column == column && (key_column > column || self.is_marker(first));
        Some(if among_items { Kind::Sequence } else { Kind::Mapping })
    }

    /// The kind of entry that bare text in the column of an open collection was going to be.
    pub(super) fn unfinished_entry(&self, column: usize, first: usize) -> Option<Kind> {
        let mut kinds = self.state.levels.iter().filter(|level| level.column == column).map(|level| level.kind);
        if self.text.byte(first) == b'-' { kinds.next_back() } else { kinds.next() }
    }

    /// Reports bare text where an entry must be, and shows the parser an entry, so that its children keep their place.
    pub(super) fn finish_entry(&mut self, first: usize, kind: Kind, statement: &mut Statement) {
        let span = first..self.text.plain_value(first).end;
        let text = self.text.slice(span.clone());
        let problem = match kind {
            _ if text.contains(":\u{a0}") || text.starts_with("-\u{a0}") => FaultKind::NoBreakSpace,
            Kind::Sequence if text.starts_with('-') => FaultKind::MissingSpace,
            Kind::Sequence => FaultKind::StrayText,
            _ if text.contains(':') => FaultKind::MissingSpace,
            _ => FaultKind::MissingColon,
        };
        self.fault(span.clone(), problem);
        statement.span.end = self.finish_line(span.end);
        statement.value = span.end..span.end;
        self.mask(span, if kind == Kind::Sequence { "-" } else { "x:" });
        self.state.awaiting = Awaiting::Value;
    }
}
