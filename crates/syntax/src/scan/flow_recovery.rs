//! Mends the commas and brackets of a long flow collection, so that one fault does not displace all that follows it.
//!
//! Indentation means nothing between brackets, so it never makes a fault. It only tells where the fault is, once a
//! count of the remaining brackets has shown that there is one.

use super::Scanner;
use super::flow::{Token, Tokens};
use super::long_flow::{Bracket, Line, Progress, Seen, closer, opener};
use crate::nodes::Kind;
use crate::placeholder::Lines;
use crate::{FaultKind, MAX_DEPTH, Span};

/// Each bracket that is taken for an extra one needs a new count. With more than this, none is looked for.
const MAX_EXTRA_CLOSERS: isize = 8;

/// The outcome of counting brackets to the end of a collection. It is kept from piece to piece, so that a collection
/// with untidy indentation is counted only once. Its offsets count from the start of the next piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BracketCount {
    /// How many brackets are left open. It is negative if too many are closed.
    surplus: isize,
    /// Where the outermost bracket closes. The count says nothing of later collections.
    holds_until: usize,
    read_to: usize,
}

impl BracketCount {
    /// The same count for a piece that starts this many bytes later, if it still holds there.
    pub(crate) fn advanced(self, by: usize) -> Option<Self> {
        Some(Self { holds_until: self.holds_until.checked_sub(by)?, read_to: self.read_to - by, ..self })
    }
}

impl Scanner<'_> {
    /// How many brackets would be left open, if those from `at` on were taken as they are written.
    fn surplus(&mut self, at: usize, progress: &Progress) -> isize {
        let known = self.bracket_count.filter(|count| at <= count.holds_until);
        let count = known.unwrap_or_else(|| self.count_brackets(at, progress.tokens.fork()));
        *self.bracket_count = Some(count);
        self.text.saw(count.read_to);
        count.surplus
    }

    fn has_extra_closer(&mut self, at: usize, progress: &Progress) -> bool {
        (-MAX_EXTRA_CLOSERS..0).contains(&self.surplus(at, progress))
    }

    fn count_brackets(&self, mut at: usize, mut tokens: Tokens) -> BracketCount {
        let mut surplus = self.state.brackets.len() as isize;
        let mut closes_at = None;
        loop {
            let (token, mut next) = self.flow_token(at, &mut tokens);
            match token {
                Token::Open(_) => surplus += 1,
                Token::Close(_) => {
                    surplus -= 1;
                    if surplus == 0 {
                        closes_at.get_or_insert(at);
                    }
                }
                Token::LineBreak => {
                    let (line, first) = self.flow_line(next, tokens.last);
                    // After the last bracket, only more text of the same value can hold an extra one.
                    let is_next_value = surplus <= 0
                        && match self.text.byte(first) {
                            b']' | b'}' => false,
                            b'[' | b'{' if first == next => true,
                            _ => line == Line::UnderIndented,
                        };
                    if line == Line::Outside || is_next_value {
                        self.text.line_end(first);
                        let holds_until = closes_at.unwrap_or(at);
                        return BracketCount { surplus, holds_until, read_to: self.text.reach().max(holds_until) };
                    }
                    next = first;
                }
                _ => {}
            }
            at = next;
        }
    }

    /// Whether the line at `first` begins an entry, though the one above it has no comma after it.
    pub(super) fn lacks_comma(&self, first: usize, progress: &Progress) -> bool {
        if b",:]}".contains(&self.text.byte(first)) || self.text.placeholder(first, Lines::Many).is_some() {
            return false;
        }
        if !progress.tokens.in_plain {
            return b"\"']}".contains(&progress.tokens.last);
        }
        // A plain value may run on to the next line, but not into a key.
        let is_simple = |colon: usize| !self.text.slice(first..colon).contains([',', '[', ']', '{', '}', '#']);
        progress.seen == Seen::Pair && self.key(first).is_some_and(|key| is_simple(key.colon))
    }

    pub(super) fn supply_comma(&mut self, progress: &mut Progress) {
        // A line with nothing but a placeholder may have come since the entry that lacks the comma.
        let last_line = self.text.slice(0..progress.last_end).rsplit(['\n', '\r']).next().unwrap_or_default();
        let first = if progress.line_first <= progress.last_end {
            progress.line_first
        } else {
            progress.last_end - last_line.trim_ascii_start().len()
        };
        self.flow_fault(first..progress.last_end, FaultKind::Invalid, progress);
        self.patch(progress.last_end..progress.last_end, ",");
        progress.start_entry(b',');
    }

    /// At the start of a line, supplies the brackets that its indentation shows to be missing above it.
    pub(super) fn follow_indentation(&mut self, blanks: Span, progress: &mut Progress) {
        let (first, indent) = (blanks.end, blanks.len());
        if self.text.placeholder(first, Lines::Many).is_some() {
            return;
        }
        let is_closer = matches!(self.text.byte(first), b']' | b'}');
        while self.lacks_closer(blanks.clone(), progress) {
            self.supply_closer(self.text.byte(first) != b',', progress);
        }
        let Some(&innermost) = self.state.brackets.last() else { return };
        let steps_in = innermost.indent < self.state.flow_indent && self.state.flow_indent < indent;
        let has_room = self.state.levels.len() + self.state.brackets.len() < MAX_DEPTH;
        let may_open = matches!(progress.tokens.last, b':' | b',') && !is_closer && has_room;
        if steps_in && may_open && self.has_extra_closer(first, progress) {
            self.supply_opener(first, progress);
        }
        // A line that is typed too far left is taken to stand with the one below it.
        let is_too_far_left = !is_closer && indent <= innermost.indent;
        self.state.flow_indent = match is_too_far_left.then(|| self.next_line_blanks(first)).flatten() {
            Some(next) => indent.max(next.len()),
            None => indent,
        };
    }

    /// Whether the innermost collection should have closed above the line that has these blanks as its indentation.
    pub(super) fn lacks_closer(&mut self, blanks: Span, progress: &Progress) -> bool {
        let Some((innermost, outer)) = self.state.brackets.split_last() else { return false };
        let Some(around) = outer.iter().rfind(|bracket| bracket.indent < innermost.indent) else { return false };
        let belongs_further_out = match self.text.byte(blanks.end) {
            b']' | b'}' => blanks.len() < innermost.indent,
            _ => around.indent < blanks.len() && blanks.len() <= innermost.indent,
        };
        belongs_further_out && self.surplus(blanks.end, progress) > 0
    }

    /// Whether the under-indented line at `first` is a block entry, after a collection that lacks its last bracket.
    pub(super) fn is_left_open(&mut self, first: usize, progress: &Progress) -> bool {
        self.key(first).is_some() && !self.looks_like_flow(first) && self.surplus(first, progress) > 0
    }

    /// Scans the closing bracket at `at`.
    pub(super) fn closing_bracket(&mut self, at: usize, kind: Kind, progress: &mut Progress) {
        while self.innermost_kind() != Some(kind) && self.state.brackets.len() > 1 && self.surplus(at, progress) > 0 {
            self.supply_closer(false, progress);
        }
        let Some(&innermost) = self.state.brackets.last() else { return };
        let is_doubtful = innermost.kind != kind || self.seems_to_stay_open(innermost, at, progress);
        if is_doubtful && self.has_extra_closer(at, progress) {
            self.flow_fault(at..at + 1, FaultKind::Invalid, progress);
            self.patch(at..at + 1, " ");
            *self.bracket_count = None;
            return;
        }
        if innermost.kind != kind {
            self.flow_fault(at..at + 1, FaultKind::Invalid, progress);
            self.patch(at..at + 1, closer(innermost.kind));
        }
        self.close_bracket(at, progress);
    }

    /// Whether the line below the closing bracket at `at` is indented as if the collection went on.
    fn seems_to_stay_open(&self, bracket: Bracket, at: usize, progress: &Progress) -> bool {
        let opened_on_this_line = self.opened_at.last().is_some_and(|opened| *opened >= progress.line_first);
        if opened_on_this_line || self.text.slice(at..self.text.line_end(at)).contains(['[', '{']) {
            return false;
        }
        self.next_line_blanks(at).is_some_and(|blanks| {
            let is_closer = matches!(self.text.byte(blanks.end), b']' | b'}');
            blanks.len() > bracket.indent || (is_closer && blanks.len() == bracket.indent)
        })
    }

    /// The indentation of the next line that has content.
    fn next_line_blanks(&self, at: usize) -> Option<Span> {
        let start = self.text.next_content(self.text.line_end(at))?;
        Some(start..self.text.skip_blanks(start))
    }

    /// Ends a collection that is never closed. Only its outermost bracket is reported.
    pub(super) fn close_all(&mut self, progress: &mut Progress) {
        self.report_unclosed(0, progress);
        while !self.state.brackets.is_empty() {
            self.supply_closer(false, progress);
        }
    }

    fn supply_closer(&mut self, with_comma: bool, progress: &mut Progress) {
        let Some(kind) = self.innermost_kind() else { return };
        self.report_unclosed(self.state.brackets.len() - 1, progress);
        let (at, indent) = (progress.last_end, self.state.value_column());
        self.patch(at..at, format!("{:indent$}{}{}", "", closer(kind), if with_comma { "," } else { "" }));
        self.close_bracket(at, progress);
        if with_comma {
            progress.start_entry(b',');
        }
        *self.bracket_count = None;
    }

    fn supply_opener(&mut self, first: usize, progress: &mut Progress) {
        let opens_collection = matches!(self.text.byte(first), b'[' | b'{');
        let kind = if !opens_collection && self.key(first).is_some() { Kind::Mapping } else { Kind::Sequence };
        let line = self.text.slice(first..self.text.line_end(first)).trim_ascii_end();
        self.flow_fault(first..first + line.len(), FaultKind::Invalid, progress);
        self.patch(first..first, opener(kind));
        self.open_bracket(first, kind, progress);
        progress.start_entry(b'[');
        *self.bracket_count = None;
    }

    /// Reports the open bracket with this index. If an earlier piece holds it, the join does so.
    fn report_unclosed(&mut self, index: usize, progress: &mut Progress) {
        let from_earlier_pieces = self.state.brackets.len() - self.opened_at.len();
        if let Some(own) = index.checked_sub(from_earlier_pieces) {
            let start = self.opened_at[own];
            self.flow_fault(start..self.text.line_end(start), FaultKind::UnclosedBracket, progress);
        } else if !std::mem::replace(&mut progress.has_fault, true) {
            self.piece.notes.flow.unclosed.push(self.state.levels.len() + index);
        }
    }

    /// Unlike a fault among block entries, this leaves no trace in the state, so that later pieces stay as they are.
    pub(super) fn flow_fault(&mut self, span: Span, problem: FaultKind, progress: &mut Progress) {
        self.piece.broken = true;
        if !std::mem::replace(&mut progress.has_fault, true) {
            self.note_fault(span, problem);
        }
    }
}
