//! The start of a line: its indentation, its `-`, `?` and `:` markers, and its key.

use super::levels::{Level, Placement};
use super::{Awaiting, Scanner, Statement};
use crate::nodes::Kind;
use crate::placeholder::{Lines, Role};
use crate::{FaultKind, MAX_DEPTH, Span, Tolerated, Unportable};

pub(super) struct Key {
    /// Without its anchor and tag.
    span: Span,
    pub colon: usize,
    has_placeholder: bool,
}

/// What opens the entry on a line.
enum Opening {
    Marker,
    Key(Key),
    /// Text where an entry must be: one that is still being typed.
    Unfinished(Kind),
}

impl Scanner<'_> {
    /// Scans the statement that begins on the line at `start`. Returns the end of its last line, or `None` to cut.
    pub(super) fn statement(&mut self, start: usize) -> Option<usize> {
        let (first, spaces, tabs) = self.indentation(start);
        let plain_indent = first == start + spaces;
        let inside = self.state.is_inside(if tabs > 0 { self.text.indent(start) } else { spaces });
        if tabs == 0 && plain_indent && self.is_header_beside_parent(first, spaces) {
            self.patch(start..start, " ");
            self.note_under_indented(start);
            return Some(self.keyless_line(start, first, spaces, true));
        }
        let continues_text = inside && self.state.awaiting == Awaiting::MoreText;
        let opening = if self.is_marker(first) && !continues_text {
            Opening::Marker
        } else if let Some(key) = self.key(first) {
            Opening::Key(key)
        } else if let Some(kind) = self.unfinished_entry(spaces, first)
            && !inside
        {
            Opening::Unfinished(kind)
        } else {
            if first > start + spaces + tabs {
                self.patch(start..first, " ".repeat(spaces));
            }
            return Some(self.keyless_line(start, first, spaces, inside));
        };
        let kind = match opening {
            Opening::Marker => self.marker_kind(first),
            Opening::Key(_) => Kind::Mapping,
            Opening::Unfinished(kind) => kind,
        };
        let (column, placement) = self.place(first, spaces, tabs, kind);
        let explicit = matches!(opening, Opening::Marker) && kind == Kind::Mapping;
        let cut = match placement {
            Placement::Child => false,
            // A line that begins with `:` holds the value of the entry above.
            Placement::Sibling(depth) => self.text.byte(first) != b':' && self.wants_cut(start, depth),
            // Alone in a new piece, a badly indented line parses, and is joined to the level that it was taken for.
            _ => !self.piece.statements.is_empty(),
        };
        if cut {
            return None;
        }

        let mut statement = Statement { span: start..self.text.line_end(first), simple: true, ..Statement::default() };
        if !plain_indent || column != spaces {
            self.patch(start..first, " ".repeat(column));
            statement.simple = false;
        }
        match (placement, &opening) {
            _ if tabs > 0 => self.fault(start..first, FaultKind::TabIndent),
            (Placement::Shifted(_) | Placement::Orphan(_), _) => {
                self.state.recovering |= self.state.was_open_before_fault(spaces);
                self.fault(first..self.text.skip_word(first), FaultKind::BadIndent)
            }
            (_, Opening::Unfinished(_)) => {}
            _ => self.state.recover(column),
        }
        self.state.previous_columns = self.state.open_columns();
        let follows_key = matches!(placement, Placement::Sibling(depth) if self.state.levels[depth].explicit);
        if explicit && self.text.byte(first) == b':' && !follows_key {
            self.note_fault(first..first + 1, FaultKind::Unportable(Unportable::EmptyKey));
        }
        statement.depth = self.state.enter(placement, Level::new(column, kind).explicit_if(explicit));
        if self.piece.statements.is_empty() && placement != Placement::Child {
            self.piece.continued = self.state.levels.clone();
            self.piece.base = statement.depth;
        }
        self.piece.base = self.piece.base.min(statement.depth);
        match opening {
            Opening::Marker => self.markers(first, column, &mut statement),
            Opening::Key(key) => self.key_and_value(first, key, &mut statement),
            Opening::Unfinished(kind) => self.finish_entry(first, kind, &mut statement),
        }
        if self.state.levels.len() > MAX_DEPTH {
            self.refuse_depth(first);
            self.state.levels.truncate(MAX_DEPTH);
        }
        let end = statement.span.end;
        self.piece.statements.push(statement);
        Some(end)
    }

    /// Whether a block scalar begins in the column of the key or dash above it, which real parsers allow.
    fn is_header_beside_parent(&self, first: usize, column: usize) -> bool {
        let is_header = || {
            let end = self.text.skip_word(first);
            let indicators = self.text.slice(first + 1..end);
            indicators.bytes().all(|byte| b"+-123456789".contains(&byte))
                && self.text.ends_content(self.text.skip_blanks(end))
        };
        matches!(self.text.byte(first), b'|' | b'>')
            && self.state.awaiting == Awaiting::Value
            && self.state.levels.last().is_some_and(|parent| parent.column == column)
            && is_header()
    }

    /// Where the line's content begins, and the spaces and tabs before it. Actions that print nothing are passed over.
    fn indentation(&mut self, start: usize) -> (usize, usize, usize) {
        let (mut at, mut spaces, mut tabs) = (start, 0, 0);
        loop {
            match self.text.byte(at) {
                b' ' => spaces += 1,
                b'\t' => tabs += 1,
                _ => match self.text.placeholder(at, Lines::Many).filter(|found| found.role != Role::Output) {
                    Some(found) => {
                        self.piece.notes.templated = true;
                        let end = at + found.length;
                        let trims = self.text.slice(at..end).ends_with("-}}");
                        at = if trims { self.text.skip_blanks(end) } else { end } - 1;
                    }
                    None => return (at, spaces, tabs),
                },
            }
            at += 1;
        }
    }

    pub(super) fn is_marker(&self, at: usize) -> bool {
        matches!(self.text.byte(at), b'-' | b'?' | b':') && self.text.is_indicator(at)
    }

    fn marker_kind(&self, at: usize) -> Kind {
        if self.text.byte(at) == b'-' { Kind::Sequence } else { Kind::Mapping }
    }

    /// The implicit key that begins at `at`, anchors and tags included.
    pub(super) fn key(&self, at: usize) -> Option<Key> {
        let start = self.text.skip_properties(at);
        let mut has_placeholder = false;
        let end = match self.text.byte(start) {
            quote @ (b'"' | b'\'') => self.text.quoted_line(start + 1, quote, &mut has_placeholder).ok()?,
            b'[' | b'{' if self.text.placeholder(start, Lines::Many).is_none() => self.flow_key_end(start)?,
            b'*' => self.alias_key_end(start),
            b'|' | b'>' => return None,
            _ => {
                let run = self.text.plain_key(start);
                return run.colon.map(|colon| Key {
                    span: start..run.end,
                    colon,
                    has_placeholder: run.has_placeholder,
                });
            }
        };
        let colon = self.text.skip_blanks(end);
        let is_key = self.text.byte(colon) == b':' && self.text.is_indicator(colon);
        is_key.then_some(Key { span: start..end, colon, has_placeholder })
    }

    /// The specification makes a colon part of an alias's name, but libyaml and go-yaml end the name before it.
    fn alias_key_end(&self, start: usize) -> usize {
        let end = self.text.skip_word(start);
        let after = self.text.skip_blanks(end);
        end - usize::from(end > start + 2 && self.text.byte(end - 1) == b':' && !self.is_marker(after))
    }

    fn markers(&mut self, first: usize, column: usize, statement: &mut Statement) {
        statement.dash = (self.text.byte(first) == b'-').then_some(first);
        statement.simple &= statement.dash.is_some();
        let mut marker = first;
        loop {
            let at = self.text.skip_blanks(marker + 1);
            self.note_tab(
                marker + 1..at,
                if self.text.byte(at) == b'#' { Unportable::TabBeforeComment } else { Unportable::Tab },
            );
            let column = column + at - first;
            if self.is_marker(at) && self.state.levels.len() <= MAX_DEPTH {
                let kind = self.marker_kind(at);
                self.state.enter(Placement::Child, Level::new(column, kind).explicit_if(kind == Kind::Mapping));
                statement.simple = false;
                marker = at;
            } else if let Some(key) = self.key(at)
                && at > marker + 1
            {
                self.state.enter(Placement::Child, Level::new(column, Kind::Mapping));
                return self.key_and_value(at, key, statement);
            } else {
                return self.value(at, Some(column), statement);
            }
        }
    }

    fn key_and_value(&mut self, start: usize, key: Key, statement: &mut Statement) {
        self.mend_tags(start..key.span.start);
        if key.has_placeholder {
            self.mask(key.span.clone(), "x");
        } else if b"@`%,]}".contains(&self.text.byte(key.span.start)) {
            self.fault(key.span.clone(), FaultKind::ReservedStart);
            self.mask(key.span.clone(), "x");
        } else if self.text.byte(key.span.start) == b'-' && !self.is_marker(key.span.start) {
            // After a list in the same column, the grammar would take it for one more item.
            self.patch(key.span.start..key.span.start + 1, "x");
        }
        if self.text.byte(key.span.start) == b'*' && key.span.end == key.colon {
            self.patch(key.colon..key.colon + 1, " :");
            self.note_fault(key.span.start..key.colon + 1, FaultKind::Tolerated(Tolerated::GluedColon));
        }
        statement.simple &= start == key.span.start;
        statement.key = Some(key.span);
        self.value(self.text.skip_blanks(key.colon + 1), None, statement);
    }

    /// A line that opens no entry: a value under its key, more of a plain scalar, or stray text.
    fn keyless_line(&mut self, start: usize, first: usize, column: usize, inside: bool) -> usize {
        let mut statement = Statement { span: start..self.text.line_end(first), ..Statement::default() };
        match self.state.awaiting {
            Awaiting::Value if inside => {
                if !self.state.levels.is_empty() {
                    self.note_tab(start..self.text.skip_blanks(start), Unportable::Tab);
                }
                self.value(first, Some(column), &mut statement)
            }
            Awaiting::MoreText if inside => {
                let (end, line_end) = self.plain_continuation(first);
                match self.piece.statements.last_mut() {
                    Some(last) => (last.value.end, last.span.end) = (end, line_end),
                    None => self.piece.statements.push(statement),
                }
                return line_end;
            }
            _ => {
                let span = first..self.text.plain_value(first).end;
                if self.text.byte(start + self.text.indent(start)) == b'\t' {
                    self.fault(start..first, FaultKind::TabIndent);
                } else {
                    self.fault(span.clone(), FaultKind::StrayText);
                }
                statement.span.end = self.text.line_end(span.end);
                self.patch(first..statement.span.end, "");
            }
        }
        let end = statement.span.end;
        self.piece.statements.push(statement);
        end
    }
}
