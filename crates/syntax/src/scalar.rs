//! From a scalar as written to its content.

use std::borrow::Cow;

use crate::Span;
use crate::nodes::Style;

const NAMED_ESCAPES: &str = "0abtnvfreN_LP";
const MEANINGS: &str = "\0\x07\x08\t\n\x0b\x0c\r\x1b\u{85}\u{a0}\u{2028}\u{2029}";

pub(crate) fn decode(written: &str, style: Style, block_indent: impl FnOnce() -> usize) -> Cow<'_, str> {
    let (inner, escape) = match style {
        Style::Plain => (written, b'\n'),
        Style::SingleQuoted => (unquoted(written, '\''), b'\''),
        Style::DoubleQuoted => (unquoted(written, '"'), b'\\'),
        Style::Literal | Style::Folded => return Cow::Owned(block(written, style, block_indent())),
    };
    if !inner.bytes().any(|byte| byte == b'\n' || byte == b'\r' || byte == escape) {
        return Cow::Borrowed(inner);
    }
    let mut content = String::with_capacity(inner.len());
    let mut chars = inner.chars().peekable();
    // Blanks before a line break are dropped, unless they were escaped.
    let mut kept = 0;
    while let Some(c) = chars.next() {
        let escaped = style == Style::DoubleQuoted && c == '\\';
        let c = if escaped { chars.next().unwrap_or(c) } else { c };
        if matches!(c, '\n' | '\r') {
            content.truncate(if escaped { content.len() } else { kept });
            let space: String =
                std::iter::once(c).chain(std::iter::from_fn(|| chars.next_if(char::is_ascii_whitespace))).collect();
            match lines(&space).count() - 2 {
                0 if !escaped => content.push(' '),
                blank_lines => content.extend(std::iter::repeat_n('\n', blank_lines)),
            }
        } else if escaped {
            content.push(unescape(c, &mut chars));
        } else {
            if style == Style::SingleQuoted && c == '\'' {
                chars.next();
            }
            content.push(c);
        }
        if escaped || !matches!(c, ' ' | '\t') {
            kept = content.len();
        }
    }
    Cow::Owned(content)
}

fn unquoted(written: &str, quote: char) -> &str {
    written.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)).unwrap_or(written)
}

/// Each backslash that begins an escape in double-quoted text, with the text after it.
pub(crate) fn escapes(written: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut escaped = usize::MAX;
    memchr::memchr_iter(b'\\', written.as_bytes()).filter_map(move |at| {
        if at == escaped {
            return None;
        }
        escaped = at + 1;
        Some((at, &written[escaped..]))
    })
}

/// The first backslash that begins no escape, with the character after it.
pub(crate) fn bad_escape(written: &str) -> Option<Span> {
    escapes(written).find_map(|(at, rest)| {
        let code = rest.chars().next()?;
        let is_sound = match hex_digits(code) {
            Some(count) => rest.bytes().skip(1).take_while(u8::is_ascii_hexdigit).count() >= count,
            None => NAMED_ESCAPES.contains(code) || " \t\r\n\"'/\\".contains(code),
        };
        (!is_sound).then_some(at..at + 1 + code.len_utf8())
    })
}

fn hex_digits(code: char) -> Option<usize> {
    match code {
        'x' => Some(2),
        'u' => Some(4),
        'U' => Some(8),
        _ => None,
    }
}

fn unescape(code: char, rest: &mut impl Iterator<Item = char>) -> char {
    let Some(digits) = hex_digits(code) else {
        return NAMED_ESCAPES.chars().zip(MEANINGS.chars()).find(|(name, _)| *name == code).map_or(code, |pair| pair.1);
    };
    let hex: String = rest.take(digits).collect();
    u32::from_str_radix(&hex, 16).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Splits at LF, CRLF and CR.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}

fn header(written: &str) -> &str {
    written.split([' ', '\t', '\n', '\r']).next().unwrap_or_default()
}

pub(crate) fn block_indent(written: &str, parent_column: impl FnOnce() -> Option<usize>) -> usize {
    match header(written).chars().find_map(|c| c.to_digit(10)) {
        Some(stated) => parent_column().map_or((stated as usize).saturating_sub(1), |column| column + stated as usize),
        None => {
            let is_text = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("{{");
            let mut body = written.split(['\n', '\r']).skip(1);
            let first = body.clone().find(is_text).or_else(|| body.find(|line| !line.trim().is_empty()));
            first.map_or(0, |line| line.len() - line.trim_start_matches(' ').len())
        }
    }
}

/// A block scalar's span ends with its last line of text, so blank lines that `+` would keep are left out.
fn block(written: &str, style: Style, indent: usize) -> String {
    let mut content = String::with_capacity(written.len());
    let (mut breaks, mut folds) = (0, false);
    for line in lines(written).skip(1) {
        let line = &line[line.bytes().take(indent).take_while(|byte| *byte == b' ').count()..];
        if !line.is_empty() {
            let foldable = style == Style::Folded && !line.starts_with([' ', '\t']);
            match (folds && foldable, breaks) {
                (true, 1) => content.push(' '),
                (fold, _) => content.extend(std::iter::repeat_n('\n', breaks - usize::from(fold))),
            }
            content.push_str(line);
            (breaks, folds) = (0, foldable);
        }
        breaks += 1;
    }
    if !content.is_empty() && !header(written).contains('-') {
        content.push('\n');
    }
    content
}
