//! Scans the value that follows a key, a dash or a document marker.

use super::levels::{Level, Placement};
use super::{Awaiting, Scanner, Statement};
use crate::MAX_LINES;
use crate::nodes::Style;
use crate::placeholder::Lines;
use crate::scalar::escapes;
use crate::{FaultKind, Span, Tolerated, Unportable};

/// A quote that is still open after this many under-indented lines is taken for one that was never closed.
const MAX_UNDER_INDENTED_LINES: usize = 100;

/// A quoted scalar or a flow collection that closes.
#[derive(Default)]
pub(super) struct Enclosed {
    pub end: usize,
    /// The starts of its lines that are not indented as the specification demands.
    pub under_indented_lines: Vec<usize>,
    pub comments: Vec<Span>,
    /// Its placeholders, with their stand-ins.
    pub masks: Vec<(Span, &'static str)>,
    /// Its other faults that leave it readable.
    pub minor_faults: Vec<(Span, FaultKind)>,
}

impl Scanner<'_> {
    /// Scans the value at `start`. `keyless_column` is its column, if no key stands before it on the line.
    pub(super) fn value(&mut self, start: usize, keyless_column: Option<usize>, statement: &mut Statement) {
        let at = self.text.skip_properties(start);
        statement.simple &= at == start;
        statement.value = at..at;
        if self.text.byte(start) == b'&' {
            self.note_anchor(start..self.text.skip_word(start));
        }
        self.mend_tags(start..at);
        self.state.awaiting = Awaiting::Entry;
        match self.text.byte(at) {
            _ if self.text.ends_content(at) => self.state.awaiting = Awaiting::Value,
            b'|' | b'>' => return self.block_scalar(at, statement),
            quote @ (b'"' | b'\'') => {
                statement.style = Some(if quote == b'"' { Style::DoubleQuoted } else { Style::SingleQuoted });
                let mut found = Enclosed::default();
                let closed = self.quoted(at, &mut found).map(|end| Enclosed { end, ..found });
                self.enclosed(closed, FaultKind::UnclosedQuote, keyless_column, statement);
            }
            b'[' | b'{' if self.text.placeholder(at, Lines::Many).is_none() => {
                self.note_json_object(at);
                if self.opens_long_flow(at, statement) {
                    return self.begin_long_flow(at, statement);
                }
                let mut closed = self.flow(at, Lines::Many).unwrap_or_else(|too_deep| {
                    self.refuse_depth(too_deep);
                    None
                });
                let may_have_placeholder = closed.as_ref().is_none_or(|closed| !closed.masks.is_empty());
                if may_have_placeholder
                    && crate::has_placeholder(self.text.slice(at..self.text.line_end(at)))
                    && let Some((span, problem)) = self.broken_quote_in_flow(at)
                {
                    self.certain_fault(span, problem);
                    closed = None;
                }
                self.enclosed(closed, FaultKind::UnclosedBracket, keyless_column, statement);
            }
            b'*' => {
                statement.simple = false;
                statement.value.end = self.text.plain_value(at).end;
            }
            _ => self.plain_value(start, keyless_column, statement),
        }
        statement.span.end = self.finish_line(statement.value.end);
    }

    fn note_anchor(&mut self, anchor: Span) {
        let is_unusual =
            |at: &usize| !matches!(self.text.byte(*at), b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'-' | b'_');
        if anchor.clone().skip(1).find(is_unusual).is_some_and(|at| self.text.placeholder(at, Lines::One).is_none()) {
            self.note_fault(anchor, FaultKind::Unportable(Unportable::AnchorName));
        }
    }

    /// Notes the comment after the content that ends at `at`, and returns the end of the line.
    pub(super) fn finish_line(&mut self, at: usize) -> usize {
        let (rest, end) = (self.text.skip_blanks(at), self.text.line_end(at));
        self.note_comment(rest..end);
        end
    }

    fn plain_value(&mut self, start: usize, keyless_column: Option<usize>, statement: &mut Statement) {
        let run = self.text.plain_value(statement.value.start);
        let span = statement.value.start..run.end;
        statement.value = span.clone();
        statement.style = Some(Style::Plain);
        self.state.awaiting = Awaiting::MoreText;
        if run.has_placeholder {
            // In `key: {{ if .none }}[]{{ end }}`, the lines below may be the value instead.
            let has_children = run.has_action && self.entry_below(run.end).is_some();
            let glued = start > 0 && !self.text.is_blank(start - 1);
            self.mask(span, if has_children || glued { "" } else { "x" });
            if has_children || glued {
                self.piece.notes.templated = true;
                self.state.awaiting = Awaiting::Value;
            }
        } else if run.colon.is_some() {
            self.fault(span.clone(), FaultKind::ColonInValue);
            self.mask(span, "");
            self.state.awaiting = Awaiting::Value;
        } else if let Some(column) = keyless_column
            && let Some(kind) = self.unfinished_first_entry(column, run.end)
        {
            self.state.enter(Placement::Child, Level::new(column + span.start - start, kind));
            self.finish_entry(span.start, kind, statement);
        }
    }

    /// Scans one more line of a plain scalar. Returns the ends of its text and of the line.
    pub(super) fn plain_continuation(&mut self, first: usize) -> (usize, usize) {
        let run = self.text.plain_value(first);
        if run.colon.is_some() && !run.has_placeholder {
            self.fault(first..run.end, FaultKind::BadIndent);
        }
        if run.colon.is_some() || run.has_placeholder {
            self.mask(first..run.end, "x");
        }
        (run.end, self.finish_line(run.end))
    }

    /// The end of the quoted scalar at `start`, if it closes.
    pub(super) fn quoted(&self, start: usize, found: &mut Enclosed) -> Option<usize> {
        let (mut at, mut has_placeholder, under_indented_before) = (start + 1, false, found.under_indented_lines.len());
        loop {
            match self.text.quoted_line(at, self.text.byte(start), &mut has_placeholder) {
                Ok(end) => {
                    // On a later line, the quote that seems to close this scalar more often opens another.
                    let after = self.text.skip_blanks(end);
                    let clean = self.text.ends_content(after) || matches!(self.text.byte(after), b',' | b']' | b'}');
                    if at > start + 1 && !clean && self.text.placeholder(after, Lines::Many).is_none() {
                        let explicit_key =
                            self.text.byte(after) == b':' && found.under_indented_lines.len() == under_indented_before;
                        if !explicit_key {
                            return None;
                        }
                    }
                    if has_placeholder {
                        found.under_indented_lines.truncate(under_indented_before);
                        let bad_escape = self.bad_escape_beside_placeholders(start..end);
                        found.minor_faults.extend(bad_escape.map(|escape| (escape, FaultKind::BadEscape)));
                        found.masks.push((start..end, if self.text.byte(start) == b'"' { "\"x\"" } else { "'x'" }));
                    } else if self.text.byte(start) == b'"' {
                        for (at, rest) in escapes(self.text.slice(start..end)) {
                            let problem = match rest.as_bytes() {
                                [b'\'', ..] => FaultKind::Tolerated(Tolerated::EscapedApostrophe),
                                // In a document that is all in braces, it is most likely read as JSON.
                                [b'/', ..] if !self.state.levels.is_empty() => {
                                    FaultKind::Unportable(Unportable::EscapedSlash)
                                }
                                _ => continue,
                            };
                            found.minor_faults.push((start + at..start + at + 2, problem));
                        }
                    }
                    return Some(end);
                }
                Err(line_end) => {
                    at = self.text.next_line(line_end);
                    let blank = self.text.skip_blanks(at) == self.text.line_end(at);
                    if at == self.text.len() || self.text.is_document_marker(at) {
                        return None;
                    }
                    if !blank && !self.state.is_inside(self.text.indent(at)) {
                        found.under_indented_lines.push(at);
                    }
                    if found.under_indented_lines.len() > under_indented_before + MAX_UNDER_INDENTED_LINES {
                        return None;
                    }
                }
            }
        }
    }

    fn enclosed(
        &mut self,
        closed: Option<Enclosed>,
        unclosed: FaultKind,
        column: Option<usize>,
        statement: &mut Statement,
    ) {
        let start = statement.value.start;
        let Some(closed) = closed else {
            return self.unclosed(unclosed, column, statement);
        };
        statement.value.end = closed.end;
        let after = self.text.skip_blanks(closed.end);
        if self.text.byte(closed.end) == b'#' {
            self.minor_fault(closed.end..self.text.line_end(closed.end), FaultKind::Tolerated(Tolerated::GluedComment));
        } else if !self.text.ends_content(after) && self.next_json_object(closed.end).is_none() {
            statement.value.end = self.text.plain_value(after).end;
            let stray = after..statement.value.end;
            if crate::has_placeholder(self.text.slice(statement.value.clone()))
                && !self.stays_stray(start..closed.end, stray.clone())
            {
                self.mask(statement.value.clone(), "x");
            } else {
                self.certain_fault(stray, FaultKind::StrayText);
                self.mask(statement.value.clone(), "");
                self.state.awaiting = Awaiting::Value;
            }
            return;
        }
        if let Some(&line) = closed.under_indented_lines.first() {
            self.note_under_indented(line);
        }
        self.show_enclosed(start, closed);
    }

    pub(super) fn note_under_indented(&mut self, line: usize) {
        self.note_fault(
            self.text.skip_blanks(line)..self.text.line_end(line),
            FaultKind::Tolerated(Tolerated::UnderIndented),
        );
    }

    /// Patches what stands between quotes or brackets from `start` on, so that the grammar takes it.
    pub(super) fn show_enclosed(&mut self, start: usize, closed: Enclosed) {
        for line in closed.under_indented_lines {
            self.patch(line..line, " ".repeat(self.state.value_column()));
        }
        let breaks = || memchr::memchr2_iter(b'\n', b'\r', &self.text.rest(start)[..closed.end - start]);
        // Between quotes or brackets a space separates as well as a line break, and the parser need not count it.
        let is_too_long = closed.end - start > MAX_LINES / 2 && breaks().nth(MAX_LINES / 2).is_some();
        let joined: Vec<usize> = if is_too_long { breaks().collect() } else { Vec::new() };
        for comment in closed.comments {
            if !joined.is_empty() {
                self.patch(comment.clone(), "");
            }
            self.note_comment(comment);
        }
        for at in joined {
            self.patch(start + at..start + at + 1, " ");
        }
        for (span, stand_in) in closed.masks {
            self.mask(span, stand_in);
        }
        for (span, problem) in closed.minor_faults {
            self.minor_fault(span, problem);
        }
    }

    /// Notes a minor fault inside a value, and shows the parser what the specification would have there.
    pub(super) fn minor_fault(&mut self, span: Span, problem: FaultKind) {
        match problem {
            FaultKind::Tolerated(Tolerated::GluedComment) => self.patch(span.clone(), ""),
            // Of these, only a tag is invalid.
            FaultKind::Invalid => self.patch(span.clone(), "!x"),
            FaultKind::Tolerated(_) => self.patch(span.clone(), "x".repeat(span.len())),
            _ => {}
        }
        self.note_fault(span, problem);
    }

    /// Leaves out an unclosed value, with the deeper lines that seem to belong to it.
    fn unclosed(&mut self, problem: FaultKind, keyless_column: Option<usize>, statement: &mut Statement) {
        let start = statement.value.start;
        let first_end = self.text.line_end(start);
        let own_column = keyless_column.or(self.state.levels.last().map(|top| top.column)).unwrap_or(0);
        let mut end = first_end;
        while let Some(line) = self.text.next_content(end) {
            let indent = self.text.indent(line);
            let closes = matches!(self.text.byte(line + indent), b']' | b'}') && indent == own_column;
            if indent <= own_column && !closes {
                break;
            }
            end = self.text.line_end(line);
        }
        if problem == FaultKind::UnclosedQuote && self.stays_unclosed(start..first_end) {
            self.certain_fault(start..first_end, problem);
        } else {
            self.fault(start..first_end, problem);
        }
        if end > first_end {
            self.note_fault(self.text.next_line(first_end)..end, FaultKind::Skipped);
        }
        self.mask(start..end, "");
        statement.value.end = end;
        self.state.awaiting = Awaiting::Value;
    }
}
