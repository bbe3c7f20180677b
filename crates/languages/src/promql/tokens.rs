//! Cuts PromQL into tokens, and leaves out white space and comments.

use crate::language::{Mistake, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    /// With all the letters that follow it, as in `5m`.
    Number,
    /// A string, with its quotes.
    Text,
    Mark,
}

pub(super) struct Token<'a> {
    pub kind: Kind,
    /// A slice of the expression.
    pub text: &'a str,
}

const TWO_CHARACTER_MARKS: [&str; 6] = ["=~", "!~", "!=", "==", "<=", ">="];

pub(super) fn split(text: &str) -> Result<Vec<Token<'_>>, Mistake> {
    let mut tokens = Vec::new();
    let mut rest = text;
    // In square brackets a colon parts two durations. Elsewhere it is part of a name.
    let mut is_in_range = false;
    while let Some(first) = rest.chars().next() {
        let run =
            |marks: &str| rest.find(|c: char| !c.is_ascii_alphanumeric() && !marks.contains(c)).unwrap_or(rest.len());
        let (kind, length) = match first {
            ' ' | '\t' | '\n' | '\r' => (None, 1),
            '#' => (None, rest.find(['\n', '\r']).unwrap_or(rest.len())),
            '"' | '\'' | '`' => match string_length(rest, first) {
                Some(length) => (Some(Kind::Text), length),
                None => return Err(Mistake::in_part(text, &rest[..1], "this quote is never closed")),
            },
            '0'..='9' => (Some(Kind::Number), run("._")),
            'a'..='z' | 'A'..='Z' | '_' => (Some(Kind::Word), run(if is_in_range { "_" } else { "_:" })),
            _ if TWO_CHARACTER_MARKS.iter().any(|mark| rest.starts_with(mark)) => (Some(Kind::Mark), 2),
            _ if first.is_ascii() => (Some(Kind::Mark), 1),
            _ => {
                let character = &rest[..first.len_utf8()];
                let reason = format!("{} (U+{:04X}) can only stand in a string", quoted(character), u32::from(first));
                return Err(Mistake::in_part(text, character, reason));
            }
        };
        is_in_range = first == '[' || (is_in_range && first != ']');
        let (token, after) = rest.split_at(length);
        tokens.extend(kind.map(|kind| Token { kind, text: token }));
        rest = after;
    }
    Ok(tokens)
}

fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (at, character) if character == quote => return Some(at + 1),
            (_, '\\') if quote != '`' => _ = characters.next(),
            (_, '\n') if quote != '`' => return None,
            _ => {}
        }
    }
}
