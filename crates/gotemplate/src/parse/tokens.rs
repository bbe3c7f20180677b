//! Splits one `{{ … }}` action into tokens.

use crate::Span;

pub(super) const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// A keyword, a function, `true`, `false` or `nil`.
    Word(&'a str),
    /// Without its dot. The dot alone has an empty name.
    Field(&'a str),
    /// Without its `$`.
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

pub struct LexedAction<'a> {
    pub span: Span,
    pub trims_before: bool,
    pub trims_after: bool,
    /// A comment has none, and an action that cannot be read has `None`.
    pub tokens: Option<Vec<(Token<'a>, Span)>>,
}

/// Reads the action whose `{{` stands at `start`.
pub fn lex_action(text: &str, start: usize) -> LexedAction<'_> {
    let trims_before = text[start + 2..].strip_prefix('-').is_some_and(|rest| rest.starts_with(SPACE));
    let unreadable = |end: usize| LexedAction { span: start..end, trims_before, trims_after: false, tokens: None };
    let mut offset = start + if trims_before { "{{- ".len() } else { "{{".len() };
    if text[offset..].starts_with("/*") {
        let Some(length) = text[offset..].find("*/") else { return unreadable(text.len()) };
        offset += length + "*/".len();
    }
    let mut tokens = Vec::new();
    loop {
        let previous_end = offset;
        let rest = text[offset..].trim_start_matches(SPACE);
        offset = text.len() - rest.len();
        let trims_after = offset > previous_end && rest.starts_with("-}}");
        if trims_after || rest.starts_with("}}") {
            let end = offset + if trims_after { "-}}".len() } else { "}}".len() };
            return LexedAction { span: start..end, trims_before, trims_after, tokens: Some(tokens) };
        }
        let Some((token, length)) = first_token(rest) else {
            return unreadable(end_of_unreadable(text, start, offset));
        };
        tokens.push((token, offset..offset + length));
        offset += length;
    }
}

/// Where to go on after an action that begins at `start`, and cannot be read from `stuck` on.
fn end_of_unreadable(text: &str, start: usize, stuck: usize) -> usize {
    let bytes = text.as_bytes();
    let is_stop = |at: &usize| matches!(bytes[*at..], [b'\r' | b'\n', ..] | [b'{', b'{', ..] | [b'}', b'}', ..]);
    let stop = (stuck..text.len()).find(is_stop);
    match (stop, text[start..stuck].rfind('\n')) {
        (Some(stop), _) if bytes[stop] == b'}' => stop + "}}".len(),
        // It is still being typed, and the line that stopped it is ordinary text again.
        (_, Some(line_break)) => start + text[start..start + line_break].trim_end_matches('\r').len(),
        (stop, None) => stop.unwrap_or(text.len()),
    }
}

/// The token that a text begins with, and its length.
fn first_token(text: &str) -> Option<(Token<'_>, usize)> {
    Some(match text.as_bytes() {
        [b'(', ..] => (Token::Open, 1),
        [b')', ..] => (Token::Close, 1),
        [b'|', ..] => (Token::Pipe, 1),
        [b',', ..] => (Token::Comma, 1),
        [b':', b'=', ..] => (Token::Declare, 2),
        [b'=', ..] => (Token::Assign, 1),
        [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9', ..] => {
            let number = leading_number(text);
            (Token::Number(number), number.len())
        }
        [b'$', ..] => {
            let name = leading_name(&text[1..]);
            // Go does not let `=` end a name, though it lets `:=`.
            if text[1 + name.len()..].starts_with('=') {
                return None;
            }
            (Token::Variable(name), 1 + name.len())
        }
        [b'.', ..] => {
            let name = leading_name(&text[1..]);
            (Token::Field(name), 1 + name.len())
        }
        [b'`', ..] => {
            let (content, _) = text[1..].split_once('`')?;
            (Token::Text(content.replace('\r', "")), content.len() + 2)
        }
        [b'"', ..] => {
            let (content, length) = leading_string(text, '"')?;
            (Token::Text(content), length)
        }
        // A character is a number.
        [b'\'', ..] => {
            let (_, length) = leading_string(text, '\'')?;
            (Token::Number(&text[..length]), length)
        }
        _ => {
            let word = Some(leading_name(text)).filter(|word| !word.is_empty())?;
            (Token::Word(word), word.len())
        }
    })
}

fn leading_name(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

fn leading_number(text: &str) -> &str {
    let second_belongs =
        |pair: &&[u8]| pair[1].is_ascii_alphanumeric() || matches!(pair, [_, b'.' | b'_'] | [b'e' | b'E', b'+' | b'-']);
    &text[..1 + text.as_bytes().windows(2).take_while(second_belongs).count()]
}

/// The content of a Go string, and its length as written.
fn leading_string(text: &str, quote: char) -> Option<(String, usize)> {
    let mut content = Vec::new();
    let mut chars = text[1..].chars();
    loop {
        // In a string, `\xc3` and `\303` are single bytes.
        let is_byte = quote == '"' && matches!(chars.as_str().as_bytes(), [b'\\', b'x' | b'0'..=b'3', ..]);
        let next = match chars.next()? {
            '\n' => return None,
            '\\' => escaped(&mut chars)?,
            c if c == quote => {
                return Some((String::from_utf8_lossy(&content).into(), text.len() - chars.as_str().len()));
            }
            c => c,
        };
        if is_byte {
            content.push(u8::try_from(next).ok()?);
        } else {
            content.extend(next.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

/// The character that the text after a backslash stands for.
fn escaped(chars: &mut std::str::Chars<'_>) -> Option<char> {
    let digit_count = match chars.next()? {
        'n' => return Some('\n'),
        't' => return Some('\t'),
        'r' => return Some('\r'),
        'a' => return Some('\x07'),
        'b' => return Some('\x08'),
        'f' => return Some('\x0c'),
        'v' => return Some('\x0b'),
        first @ '0'..='3' => {
            let digits: String = std::iter::once(first).chain(chars.take(2)).collect();
            return u8::from_str_radix(&digits, 8).ok().map(char::from);
        }
        'x' => 2,
        'u' => 4,
        'U' => 8,
        other => return Some(other),
    };
    let digits: String = chars.take(digit_count).collect();
    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
}
