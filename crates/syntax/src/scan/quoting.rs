//! Quoting that is broken whatever the placeholders on its line are filled with.
//!
//! A placeholder stands for a value, which brings no quote of its own. A condition is different: each of its branches
//! may have a quote, and only one is printed.

use super::Scanner;
use super::flow::{Token, Tokens};
use crate::placeholder::{Lines, Role};
use crate::{FaultKind, Span, scalar};

impl Scanner<'_> {
    /// Like [`Self::fault`], for one that no placeholder excuses.
    pub(super) fn certain_fault(&mut self, span: Span, problem: FaultKind) {
        let noted = self.piece.notes.faults.len();
        self.fault(span, problem);
        self.make_certain(noted);
    }

    /// Makes sure that no placeholder excuses the fault with this index, if it was reported.
    pub(super) fn make_certain(&mut self, index: usize) {
        if let Some(fault) = self.piece.notes.faults.get_mut(index) {
            fault.near_placeholder = false;
        }
    }

    /// Whether the text `stray`, after the quoted scalar `quoted`, is still there when its placeholders are filled.
    pub(super) fn stays_stray(&self, quoted: Span, stray: Span) -> bool {
        let quote = self.text.byte(quoted.start);
        if !matches!(quote, b'"' | b'\'') || self.ends_inside_placeholder(quoted) {
            return false;
        }
        let (mut at, mut follows_action, mut is_stray) = (stray.start, false, false);
        while at < stray.end {
            match self.text.placeholder(at, Lines::Many) {
                Some(found) if found.role != Role::Output => return false,
                Some(found) => {
                    follows_action |= self.text.byte(at) != b'$';
                    at += found.length;
                }
                None => {
                    // An action may print a line break and the start of an entry, but then no quote would follow.
                    is_stray |= if follows_action { self.text.byte(at) == quote } else { !self.text.is_blank(at) };
                    at += 1;
                }
            }
        }
        is_stray
    }

    /// Whether the quote that opens `line` is still unclosed when the line's placeholders are filled.
    pub(super) fn stays_unclosed(&self, line: Span) -> bool {
        let is_statement =
            |at: usize| self.text.placeholder(at, Lines::Many).is_some_and(|found| found.role != Role::Output);
        !self.ends_inside_placeholder(line.clone()) && !line.into_iter().any(is_statement)
    }

    /// Placeholders that nest, as in `${f("${x}")}`, or that run on to the next line, are not followed to their end.
    fn ends_inside_placeholder(&self, span: Span) -> bool {
        let count = |mark: char| self.text.slice(span.clone()).matches(mark).count();
        count('{') > count('}') || count('(') > count(')')
    }

    /// Such a fault on the first line of the flow collection at `start`.
    pub(super) fn broken_quote_in_flow(&self, start: usize) -> Option<(Span, FaultKind)> {
        let line_end = self.text.line_end(start);
        let mut tokens = Tokens::after(b'[');
        let mut at = start;
        while at < line_end {
            let (token, next) = self.flow_token(at, &mut tokens);
            if token == Token::UnclosedQuote {
                return self.stays_unclosed(at..line_end).then_some((at..line_end, FaultKind::UnclosedQuote));
            }
            if token == Token::Text && !tokens.in_plain && next <= line_end {
                let stray = self.text.skip_blanks(next)..self.flow_entry_end(next);
                if self.stays_stray(at..next, stray.clone()) {
                    return Some((stray, FaultKind::StrayText));
                }
            }
            if self.text.placeholder(at, Lines::Many).is_some_and(|found| found.role != Role::Output) {
                return None;
            }
            at = next;
        }
        None
    }

    /// Where the next comma, colon, closing bracket or comment stands, outside placeholders.
    fn flow_entry_end(&self, mut at: usize) -> usize {
        while !self.text.at_line_end(at) && !b",:]}#".contains(&self.text.byte(at)) {
            at += self.text.placeholder(at, Lines::One).map_or(1, |found| found.length);
        }
        at
    }

    /// The first bad escape outside the placeholders of a double-quoted scalar, which the parser is not shown.
    pub(super) fn bad_escape_beside_placeholders(&self, quoted: Span) -> Option<Span> {
        let written = self.text.slice(quoted.clone());
        if !written.starts_with('"') || !written.contains('\\') {
            return None;
        }
        // Zeros complete any escape that a placeholder is a part of.
        let mut filled = String::with_capacity(written.len());
        while let Some(character) = written.get(filled.len()..).and_then(|rest| rest.chars().next()) {
            match self.text.placeholder(quoted.start + filled.len(), Lines::Many) {
                Some(found) => filled.extend(std::iter::repeat_n('0', found.length)),
                None => filled.push(character),
            }
        }
        scalar::bad_escape(&filled).map(|escape| crate::shifted(&escape, quoted.start))
    }
}
