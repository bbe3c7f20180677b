//! Reads lines and tokens, and remembers how far it has looked.

use std::cell::Cell;

use memchr::{memchr2, memmem};

use crate::Span;
use crate::placeholder::{self, Lines, Placeholder, Role};

/// The bytes that may end a quoted scalar or its line, or begin an escape or a placeholder.
const SPECIAL_IN_QUOTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte as usize] = matches!(byte, b'"' | b'\'' | b'\\' | b'\n' | b'\r') || placeholder::may_open(byte);
        byte += 1;
    }
    table
};

pub(super) struct Cursor<'a> {
    text: &'a str,
    reach: Cell<usize>,
}

/// A scalar's extent on one line.
pub(super) struct PlainRun {
    pub end: usize,
    /// Where it stopped at a `:` that makes it a key.
    pub colon: Option<usize>,
    pub has_placeholder: bool,
    /// One of them is a template engine's, which can print structure too. Those that begin with `$` cannot.
    pub has_action: bool,
}

#[derive(PartialEq)]
enum AtColon {
    Stop,
    GoOn,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, reach: Cell::new(0) }
    }

    pub(super) fn reach(&self) -> usize {
        self.reach.get()
    }

    pub(super) fn saw(&self, offset: usize) {
        self.reach.set(self.reach.get().max(offset));
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    /// Past the end, every byte is a line feed.
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    pub(super) fn rest(&self, at: usize) -> &'a [u8] {
        &self.text.as_bytes()[at.min(self.text.len())..]
    }

    pub(super) fn slice(&self, span: Span) -> &'a str {
        &self.text[span]
    }

    /// Every line that the scan reads passes through here, which keeps `reach` true.
    pub(super) fn line_end(&self, at: usize) -> usize {
        let end = memchr2(b'\n', b'\r', self.rest(at)).map_or(self.len(), |length| at + length);
        self.saw(end + 2);
        end
    }

    pub(super) fn next_line(&self, line_end: usize) -> usize {
        (line_end + if self.rest(line_end).starts_with(b"\r\n") { 2 } else { 1 }).min(self.len())
    }

    pub(super) fn at_line_end(&self, at: usize) -> bool {
        matches!(self.byte(at), b'\n' | b'\r')
    }

    pub(super) fn is_blank(&self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\t' | b'\n' | b'\r')
    }

    /// Whether only a comment, if anything, is left on the line.
    pub(super) fn ends_content(&self, at: usize) -> bool {
        self.at_line_end(at) || (self.byte(at) == b'#' && (at == 0 || self.is_blank(at - 1)))
    }

    pub(super) fn indent(&self, start: usize) -> usize {
        // Eight bytes at a time: the spaces among them become zeros.
        let (words, tail) = self.rest(start).as_chunks::<8>();
        for (index, word) in words.iter().enumerate() {
            let others = u64::from_le_bytes(*word) ^ u64::from_le_bytes([b' '; 8]);
            if others != 0 {
                return 8 * index + others.trailing_zeros() as usize / 8;
            }
        }
        8 * words.len() + tail.iter().take_while(|byte| **byte == b' ').count()
    }

    pub(super) fn skip_blanks(&self, at: usize) -> usize {
        at + self.rest(at).iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
    }

    pub(super) fn skip_word(&self, mut at: usize) -> usize {
        while !self.is_blank(at) {
            at += 1;
        }
        at
    }

    /// Skips anchors and tags.
    pub(super) fn skip_properties(&self, mut at: usize) -> usize {
        while matches!(self.byte(at), b'&' | b'!') {
            at = self.skip_blanks(self.skip_word(at));
        }
        at
    }

    pub(super) fn is_document_marker(&self, start: usize) -> bool {
        matches!(self.rest(start), [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..]) && self.is_blank(start + 3)
    }

    /// Whether the `-`, `?` or `:` at `at` is an indicator. An action that follows may print the space.
    pub(super) fn is_indicator(&self, at: usize) -> bool {
        self.is_blank(at + 1) || self.prints_line_break(at + 1) || self.is_blank_after_statement(at + 1)
    }

    /// As in `web:{% if shared %} &web{% endif %}`.
    fn is_blank_after_statement(&self, at: usize) -> bool {
        self.placeholder(at, Lines::One)
            .is_some_and(|found| found.role != Role::Output && self.is_blank(at + found.length))
    }

    fn prints_line_break(&self, at: usize) -> bool {
        self.rest(at).starts_with(b"{{")
            && self.placeholder(at, Lines::Many).is_some_and(|found| {
                let ends_line = self.at_line_end(self.skip_blanks(at + found.length));
                memmem::find(&self.rest(at)[..found.length], b"nindent").is_some()
                    || (found.role != Role::Output && ends_line)
            })
    }

    pub(super) fn placeholder(&self, at: usize, lines: Lines) -> Option<Placeholder> {
        if !placeholder::may_open(self.byte(at)) {
            return None;
        }
        let (found, read) = placeholder::recognise(self.rest(at), lines);
        self.saw(at + read + 2);
        if let Some(found) = found
            && memchr2(b'\n', b'\r', &self.rest(at)[..found.length]).is_some()
        {
            self.line_end(at + found.length);
        }
        found
    }

    /// The end of the `end` that closes the `define` at `at`.
    pub(super) fn definition_end(&self, mut at: usize) -> Option<usize> {
        let mut open = 0;
        loop {
            let Some(distance) = memmem::find(self.rest(at), b"{{") else {
                self.saw(self.len() + 1);
                return None;
            };
            at += distance;
            let found = self.placeholder(at, Lines::Many);
            at += found.map_or(2, |found| found.length);
            match found.map(|found| found.role) {
                Some(Role::Define) if open > 0 => return None,
                Some(Role::Open | Role::Define) => open += 1,
                Some(Role::End) if open == 1 => return Some(at).inspect(|at| _ = self.line_end(*at)),
                Some(Role::End) => open -= 1,
                _ => {}
            }
        }
    }

    /// A plain scalar in block context, up to a comment or the end of the line.
    pub(super) fn plain_value(&self, start: usize) -> PlainRun {
        self.plain(start, AtColon::GoOn)
    }

    /// Like [`Self::plain_value`], but it also ends at a key's colon.
    pub(super) fn plain_key(&self, start: usize) -> PlainRun {
        self.plain(start, AtColon::Stop)
    }

    fn plain(&self, start: usize, at_colon: AtColon) -> PlainRun {
        let (mut at, mut colon, mut has_placeholder, mut has_action) = (start, None, false, false);
        loop {
            let special = |byte: &u8| matches!(byte, b'\n' | b'\r' | b'#' | b':') || placeholder::may_open(*byte);
            at += self.rest(at).iter().take_while(|byte| !special(byte)).count();
            match self.byte(at) {
                _ if self.ends_content(at) => break,
                b':' if self.is_indicator(at) => {
                    colon.get_or_insert(at);
                    if at_colon == AtColon::Stop {
                        break;
                    }
                }
                _ => {
                    if let Some(found) = self.placeholder(at, Lines::Many) {
                        has_placeholder = true;
                        has_action |= self.byte(at) != b'$';
                        at += found.length - 1;
                    }
                }
            }
            at += 1;
        }
        let blanks = self.text.as_bytes()[start..at].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t'));
        PlainRun { end: at - blanks.count(), colon, has_placeholder, has_action }
    }

    /// The end of the double-quoted scalar at `start`, if it is on one line and has no escape or placeholder.
    pub(super) fn simple_string_end(&self, start: usize) -> Option<usize> {
        let end = self.skip_ordinary_quoted(start + 1);
        (self.byte(start) == b'"' && self.byte(end) == b'"').then_some(end + 1)
    }

    fn skip_ordinary_quoted(&self, at: usize) -> usize {
        at + self.rest(at).iter().take_while(|byte| !SPECIAL_IN_QUOTES[usize::from(**byte)]).count()
    }

    /// Reads quoted text from `at` on. `Ok` is just past the closing quote, `Err` the end of the line.
    pub(super) fn quoted_line(&self, mut at: usize, quote: u8, has_placeholder: &mut bool) -> Result<usize, usize> {
        // `'{{' … '}}'` may be two scalars, so a quote inside an action counts only if the line then makes sense.
        let mut swallowed_quote = None;
        loop {
            at = self.skip_ordinary_quoted(at);
            match self.byte(at) {
                b'\n' | b'\r' => return swallowed_quote.ok_or(at.min(self.len())),
                b'\\' if quote == b'"' && !self.at_line_end(at + 1) => at += 2,
                b'\'' if quote == b'\'' && self.byte(at + 1) == b'\'' => at += 2,
                byte if byte == quote => return Ok(at + 1),
                _ => {
                    let length = self.placeholder(at, Lines::One).map(|found| found.length);
                    if let Some(length) = length {
                        *has_placeholder = true;
                        let inside = &self.rest(at)[..length];
                        let is_escaped = |index: usize| {
                            quote == b'"'
                                && inside[..index].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1
                        };
                        let mut quotes = memchr::memchr_iter(quote, inside).filter(|index| !is_escaped(*index));
                        if let Some(first) = quotes.next()
                            && quotes.count() % 2 == 0
                        {
                            swallowed_quote.get_or_insert(at + first + 1);
                        }
                    }
                    at += length.unwrap_or(1);
                }
            }
        }
    }

    /// The start of the first line after `line_end` that holds more than blanks, comments and placeholders.
    pub(super) fn next_content(&self, mut line_end: usize) -> Option<usize> {
        while line_end < self.len() {
            let start = self.next_line(line_end);
            let mut at = self.skip_blanks(start);
            line_end = self.line_end(at);
            while let Some(found) = self.placeholder(at, Lines::Many) {
                at = self.skip_blanks(at + found.length);
                line_end = self.line_end(at);
            }
            if !self.ends_content(at) {
                return (!self.is_document_marker(start)).then_some(start);
            }
        }
        None
    }
}
