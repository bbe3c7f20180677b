//! The tokens of a flow collection, and the end of one that is scanned whole.

use super::value::Enclosed;
use super::{Scanner, is_tolerated_tag};
use crate::nodes::Kind;
use crate::placeholder::{self, Lines, Role};
use crate::{FaultKind, MAX_DEPTH, Tolerated, Unportable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// Blanks, a comment, or a placeholder that stands for no scalar.
    Blank,
    LineBreak,
    Open(Kind),
    Close(Kind),
    Comma,
    Colon,
    /// The `?` of an explicit key.
    Question,
    /// An anchor or a tag.
    Property,
    /// A quoted scalar, an alias, or some of a plain scalar.
    Text,
    /// A quote that is never closed, with the rest of its line but for the brackets and commas that end it.
    UnclosedQuote,
}

/// What is carried from one token to the next.
pub(super) struct Tokens {
    /// Inside a plain scalar, quotes and tags are ordinary text.
    pub in_plain: bool,
    /// The first byte of the last token that was not blank.
    pub last: u8,
    pub found: Enclosed,
}

impl Tokens {
    /// As they are after this bracket or comma.
    pub(super) fn after(last: u8) -> Self {
        Self { in_plain: false, last, found: Enclosed::default() }
    }

    /// Goes on as if this bracket or comma had been read.
    pub(super) fn assume(&mut self, last: u8) {
        (self.in_plain, self.last) = (false, last);
    }

    /// A copy with which to look ahead.
    pub(super) fn fork(&self) -> Self {
        Self { found: Enclosed::default(), ..*self }
    }
}

impl Scanner<'_> {
    pub(super) fn flow_key_end(&self, start: usize) -> Option<usize> {
        let end = self.flow(start, Lines::One).ok()??.end;
        (end <= self.text.line_end(start)).then_some(end)
    }

    /// The collection that opens at `start`, if it closes. `Err` is the place where it nests too deeply.
    pub(super) fn flow(&self, start: usize, lines: Lines) -> Result<Option<Enclosed>, usize> {
        let text = &self.text;
        let mut tokens = Tokens::after(b'[');
        let (mut at, mut depth) = (start, 0);
        loop {
            let (token, next) = self.flow_token(at, &mut tokens);
            match token {
                Token::LineBreak => {
                    text.line_end(next);
                    if lines == Lines::One || next == text.len() || text.is_document_marker(next) {
                        return Ok(None);
                    }
                    let first = text.skip_blanks(next);
                    if !text.ends_content(first) && !self.state.is_inside(text.indent(next)) {
                        if !self.may_be_under_indented(first, tokens.last) {
                            return Ok(None);
                        }
                        tokens.found.under_indented_lines.push(next);
                    }
                }
                Token::Open(_) if depth + 1 + self.state.levels.len() > MAX_DEPTH => return Err(at),
                Token::Open(_) => depth += 1,
                Token::Close(_) if depth == 1 => return Ok(Some(Enclosed { end: next, ..tokens.found })),
                Token::Close(_) => depth -= 1,
                Token::UnclosedQuote => return Ok(None),
                _ => {}
            }
            at = next;
        }
    }

    /// Whether a line that is not indented as it should be goes on with the collection, after the token `last`.
    pub(super) fn may_be_under_indented(&self, first: usize, last: u8) -> bool {
        let is_separated = matches!(last, b',' | b'[' | b'{') || matches!(self.text.byte(first), b',' | b']' | b'}');
        (is_separated || self.text.placeholder(first, Lines::Many).is_some()) && !self.is_marker(first)
    }

    /// The token at `at`, and where the next begins.
    #[inline]
    pub(super) fn flow_token(&self, at: usize, tokens: &mut Tokens) -> (Token, usize) {
        let text = &self.text;
        let (byte, next) = (text.byte(at), at + 1);
        if placeholder::may_open(byte)
            && let Some(token) = self.flow_placeholder(at, tokens)
        {
            return token;
        }
        let in_plain = tokens.in_plain;
        let (token, end) = match byte {
            b' ' | b'\t' => return (Token::Blank, text.skip_blanks(at)),
            b'\n' | b'\r' => return (Token::LineBreak, text.next_line(at.min(text.len()))),
            b'#' if text.ends_content(at) || !in_plain => return (Token::Blank, self.flow_comment(at, tokens)),
            b'[' => (Token::Open(Kind::Sequence), next),
            b'{' => (Token::Open(Kind::Mapping), next),
            b']' => (Token::Close(Kind::Sequence), next),
            b'}' => (Token::Close(Kind::Mapping), next),
            b',' => (Token::Comma, next),
            b':' if text.is_blank(next) || !(in_plain || b"[{,:".contains(&tokens.last)) => (Token::Colon, next),
            b'?' if !in_plain && text.is_blank(next) => (Token::Question, next),
            b'"' | b'\'' if !in_plain => return self.flow_quoted(at, tokens),
            b'!' if !in_plain => (Token::Property, self.flow_tag_end(at, tokens)),
            b'&' if !in_plain => (Token::Property, self.flow_name_end(next)),
            b'*' if !in_plain => (Token::Text, self.flow_name_end(next)),
            _ => return (Token::Text, self.flow_plain(at, tokens)),
        };
        tokens.assume(byte);
        (token, end)
    }

    fn flow_placeholder(&self, at: usize, tokens: &mut Tokens) -> Option<(Token, usize)> {
        let placeholder = self.text.placeholder(at, Lines::Many)?;
        let end = at + placeholder.length;
        // On a line of its own after a comma, it prints whole entries.
        let is_alone = !tokens.in_plain
            && tokens.last == b','
            && self.text.at_line_end(self.text.skip_blanks(end))
            && self.starts_line(at);
        if placeholder.role != Role::Output || is_alone {
            tokens.found.masks.push((at..end, ""));
            return Some((Token::Blank, end));
        }
        tokens.found.masks.push((at..end, "x"));
        (tokens.in_plain, tokens.last) = (true, b'x');
        Some((Token::Text, end))
    }

    fn flow_comment(&self, at: usize, tokens: &mut Tokens) -> usize {
        let end = self.text.line_end(at);
        tokens.found.comments.push(at..end);
        if !self.text.ends_content(at) {
            tokens.found.minor_faults.push((at..end, FaultKind::Tolerated(Tolerated::GluedComment)));
        }
        end
    }

    #[inline]
    fn flow_quoted(&self, at: usize, tokens: &mut Tokens) -> (Token, usize) {
        tokens.last = self.text.byte(at);
        let under_indented_before = tokens.found.under_indented_lines.len();
        if let Some(end) = self.text.simple_string_end(at).or_else(|| self.quoted(at, &mut tokens.found)) {
            return (Token::Text, end);
        }
        tokens.found.under_indented_lines.truncate(under_indented_before);
        let line = self.text.slice(at..self.text.line_end(at)).trim_ascii_end();
        let unclosed = line.trim_end_matches(['[', ']', '{', '}', ',', ' ', '\t']);
        if unclosed.len() == line.len() {
            // The comma has not been typed yet either.
            tokens.last = b',';
        }
        (Token::UnclosedQuote, at + unclosed.len())
    }

    /// A bracket or comma ends a tag, unless it is one like `!a[0]`, which can only be meant as libyaml reads it.
    fn flow_tag_end(&self, start: usize, tokens: &mut Tokens) -> usize {
        let end = self.flow_name_end(start + 1);
        if self.text.byte(end) != b'[' {
            return end;
        }
        let word = self.text.slice(start..self.text.skip_word(start));
        if !is_tolerated_tag(word) || word.matches('[').count() != word.matches(']').count() {
            return end;
        }
        tokens.found.minor_faults.push((start..start + word.len(), FaultKind::Invalid));
        start + word.len()
    }

    /// The end of the name of an anchor, tag or alias.
    fn flow_name_end(&self, start: usize) -> usize {
        let is_verbatim = self.text.byte(start) == b'<';
        let mut end = start;
        while !self.text.is_blank(end) && (is_verbatim || !b",[]{}".contains(&self.text.byte(end))) {
            end += 1;
        }
        end
    }

    /// Reads one character of a plain scalar, and the letters and digits after it.
    fn flow_plain(&self, at: usize, tokens: &mut Tokens) -> usize {
        let (byte, next) = (self.text.byte(at), at + 1);
        let problem = match byte {
            b'-' if !tokens.in_plain && b",]}".contains(&self.text.byte(next)) => {
                Some(FaultKind::Tolerated(Tolerated::LoneDash))
            }
            b'?' if tokens.in_plain => Some(FaultKind::Unportable(Unportable::QuestionMarkInFlow)),
            b':' if !tokens.in_plain => Some(FaultKind::Unportable(Unportable::ColonOpensFlowScalar)),
            _ => None,
        };
        if let Some(problem) = problem {
            tokens.found.minor_faults.push((at..next, problem));
        }
        let letters = self.text.rest(next).iter().take_while(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
        let end = next + letters.count();
        (tokens.in_plain, tokens.last) = (true, self.text.byte(end - 1));
        end
    }

    fn starts_line(&self, at: usize) -> bool {
        let before = self.text.slice(0..at).trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    }
}
