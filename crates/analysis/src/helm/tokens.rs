//! Splits one `{{ … }}` action into tokens.

use crate::Span;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    /// A keyword, a function, `true`, `false` or `nil`.
    Word(&'a str),
    /// Without its dot. The dot alone has an empty name.
    Field(&'a str),
    Variable(&'a str),
    Text(String),
    Number(&'a str),
    Open,
    Close,
    Pipe,
    Comma,
    Declare,
    Assign,
}

pub(super) struct Lexed<'a> {
    pub end: usize,
    pub trims_before: bool,
    pub trims_after: bool,
    /// A comment has none, and an action that cannot be read has `None`.
    pub tokens: Option<Vec<(Token<'a>, Span)>>,
}

pub(super) const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// Reads the action whose `{{` stands at `start`.
pub(super) fn action(text: &str, start: usize) -> Lexed<'_> {
    let trims_before = text[start + 2..].strip_prefix('-').is_some_and(|rest| rest.starts_with(SPACE));
    let mut at = start + if trims_before { 4 } else { 2 };
    let broken = |end| Lexed { end, trims_before, trims_after: false, tokens: None };
    if text[at..].starts_with("/*") {
        let Some(length) = text[at..].find("*/") else { return broken(text.len()) };
        at += length + 2;
    }
    let mut tokens = Vec::new();
    loop {
        let rest = text[at..].trim_start_matches(SPACE);
        let (after_space, last_end) = (rest.len() < text.len() - at, at);
        at = text.len() - rest.len();
        let trims_after = after_space && rest.starts_with("-}}");
        if trims_after || rest.starts_with("}}") {
            return Lexed { end: at + 2 + usize::from(trims_after), trims_before, trims_after, tokens: Some(tokens) };
        }
        let Some((token, length)) = token(rest) else { return broken(broken_end(text, start, last_end, at)) };
        tokens.push((token, at..at + length));
        at += length;
    }
}

/// Where to go on after an action that could be read up to `read`, and not at `stuck`.
fn broken_end(text: &str, start: usize, read: usize, stuck: usize) -> usize {
    let rest = &text.as_bytes()[stuck..];
    let stop =
        (0..rest.len()).find(|at| matches!(rest[*at..], [b'\r' | b'\n', ..] | [b'{', b'{', ..] | [b'}', b'}', ..]));
    match (stop, text[start..stuck].rfind('\n')) {
        (Some(stop), _) if rest[stop] == b'}' => stuck + stop + 2,
        // It is still being typed, and the line that stopped it is YAML again.
        (_, Some(line_break)) => start + text[start..start + line_break].trim_end_matches('\r').len(),
        (stop, None) => stop.map_or(text.len(), |stop| stuck + stop).max(read),
    }
}

fn token(text: &str) -> Option<(Token<'_>, usize)> {
    let name = |from: usize| {
        let rest = &text[from..];
        &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())]
    };
    Some(match text.as_bytes() {
        [b'(', ..] => (Token::Open, 1),
        [b')', ..] => (Token::Close, 1),
        [b'|', ..] => (Token::Pipe, 1),
        [b',', ..] => (Token::Comma, 1),
        [b':', b'=', ..] => (Token::Declare, 2),
        [b'=', ..] => (Token::Assign, 1),
        [b'$', ..] => (Token::Variable(name(1)), 1 + name(1).len()),
        [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..] => {
            let goes_on = |pair: &&[u8]| {
                pair[1].is_ascii_alphanumeric() || matches!(pair, [_, b'.' | b'_'] | [b'e' | b'E', b'+' | b'-'])
            };
            let length = 1 + text.as_bytes().windows(2).take_while(goes_on).count();
            (Token::Number(&text[..length]), length)
        }
        [b'.', ..] => (Token::Field(name(1)), 1 + name(1).len()),
        [b'`', ..] => {
            let length = text[1..].find('`')?;
            (Token::Text(text[1..=length].replace('\r', "")), length + 2)
        }
        [b'"', ..] => quoted(text, '"').map(|(content, length)| (Token::Text(content), length))?,
        // A character is a number, whose value is of no interest.
        [b'\'', ..] => quoted(text, '\'').map(|(_, length)| (Token::Number(&text[..length]), length))?,
        _ if name(0).is_empty() => return None,
        _ => (Token::Word(name(0)), name(0).len()),
    })
}

/// The content of a Go string, and its length as written.
fn quoted(text: &str, quote: char) -> Option<(String, usize)> {
    let (mut content, mut chars) = (String::new(), text[1..].chars());
    loop {
        content.push(match chars.next()? {
            '\n' => return None,
            c if c == quote => return Some((content, text.len() - chars.as_str().len())),
            '\\' => match chars.next()? {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                code @ ('x' | 'u' | 'U') => {
                    let digits = [('x', 2), ('u', 4), ('U', 8)].iter().find(|(name, _)| *name == code)?.1;
                    char::from_u32(u32::from_str_radix(&chars.by_ref().take(digits).collect::<String>(), 16).ok()?)?
                }
                other => other,
            },
            c => c,
        });
    }
}
