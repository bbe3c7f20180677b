//! Recognises the marks that template engines and shells fill in before YAML is read.

use memchr::{memchr2, memmem};

/// How far a placeholder may run. It keeps lines full of unclosed openers from taking quadratic time.
const SHORT: usize = 1024;
const LONG: usize = 64 << 10;

/// These need no space after `%{`.
const TERRAFORM_DIRECTIVES: [&[u8]; 5] = [b"if ", b"for ", b"else", b"endif", b"endfor"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Stands for text: `{{ .x }}`, `${X}`, `<%= x %>`.
    Output,
    /// Prints nothing: a comment, an assignment, `else`, any Jinja or ERB statement.
    Silent,
    /// A Go template action that a later `end` closes.
    Open,
    Define,
    End,
}

/// How far the search for a closing mark goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lines {
    One,
    Many,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placeholder {
    pub length: usize,
    pub role: Role,
}

/// Whether a text holds something that a template engine or a shell would replace.
pub fn has_placeholder(text: &str) -> bool {
    let bytes = text.as_bytes();
    (0..bytes.len()).any(|at| may_open(bytes[at]) && recognise(&bytes[at..], Lines::Many).0.is_some())
}

pub(crate) const fn may_open(byte: u8) -> bool {
    matches!(byte, b'{' | b'$' | b'<' | b'%' | b'#')
}

/// The placeholder that `text` begins with, and how many bytes were read to tell.
pub(crate) fn recognise(text: &[u8], lines: Lines) -> (Option<Placeholder>, usize) {
    let closed_by = |closer: &[u8], role, lines: Lines| {
        let mut window = &text[..text.len().min(SHORT)];
        if lines == Lines::One {
            window = &window[..memchr2(b'\n', b'\r', window).unwrap_or(window.len())];
        }
        match memmem::find(&window[2..], closer) {
            Some(at) => (Some(Placeholder { length: 2 + at + closer.len(), role }), 2 + at + closer.len()),
            None => (None, window.len()),
        }
    };
    match text {
        [b'{', b'{', ..] => action(text, lines),
        [b'$', b'{', b'{', ..] => {
            let (found, read) = action(&text[1..], lines);
            (found.map(|inner| Placeholder { length: inner.length + 1, role: Role::Output }), read + 1)
        }
        [b'$', b'{', ..] => closed_by(b"}", Role::Output, Lines::One),
        [b'$', b'[', b'[', ..] => closed_by(b"]]", Role::Output, Lines::One),
        [b'<', b'<', b' ', b'a'..=b'z', ..] => closed_by(b" >>", Role::Output, Lines::One),
        [b'$', b'(', ..] => closed_by(b")", Role::Output, Lines::One),
        [b'$', first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {
            let length = 1 + text[1..].iter().take_while(|byte| is_word(**byte)).count();
            (Some(Placeholder { length, role: Role::Output }), length)
        }
        [b'{', b'%', ..] => closed_by(b"%}", Role::Silent, lines),
        [b'{', b'#', ..] => closed_by(b"#}", Role::Silent, lines),
        // The usual template of a Flux repository gives Jinja these marks, so that Helm's and Flux's stay as they are.
        [b'#', b'{', b' ', ..] => closed_by(b"}#", Role::Output, Lines::One),
        [b'#', b'%', b' ' | b'-', ..] => closed_by(b"%#", Role::Silent, Lines::One),
        [b'<', b'%', b'=', ..] => closed_by(b"%>", Role::Output, lines),
        [b'<', b'%', ..] => closed_by(b"%>", Role::Silent, lines),
        [b'%', b'{', b' ' | b'~', ..] => closed_by(b"}", Role::Silent, Lines::One),
        [b'%', b'{', rest @ ..] if TERRAFORM_DIRECTIVES.iter().any(|word| rest.starts_with(word)) => {
            closed_by(b"}", Role::Silent, Lines::One)
        }
        _ => (None, 0),
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// A `{{ … }}` action of Go templates, Jinja or GitHub Actions, whose strings and comments may hold braces.
fn action(text: &[u8], lines: Lines) -> (Option<Placeholder>, usize) {
    let text = &text[..text.len().min(LONG)];
    let body = text[2..].strip_prefix(b"-").unwrap_or(&text[2..]).trim_ascii_start();
    // `{{a: 1},` and a line break is flow YAML. An action that runs on begins with a space, a keyword or a call.
    let role = role_of(body);
    let multiline = lines == Lines::Many && (role != Role::Output || body.len() + 2 < text.len() || is_call(body));
    let mut at = text.len() - body.len();
    if !multiline && memchr2(b'\n', b'\r', &text[..at]).is_some() {
        return (None, at);
    }
    if body.starts_with(b"/*") {
        match memmem::find(body, b"*/") {
            Some(end) if multiline || memchr2(b'\n', b'\r', &body[..end]).is_none() => at += end + 2,
            found => return (None, found.map_or(text.len(), |end| at + end + 2)),
        }
    }
    let mut read = at;
    while at < text.len() {
        match &text[at..] {
            [b'}', b'}', ..] => return (Some(Placeholder { length: at + 2, role }), read.max(at + 2)),
            [b'{', b'{', ..] => break,
            [b'\n' | b'\r', ..] if !multiline => break,
            [quote @ (b'"' | b'\'' | b'`'), rest @ ..] => {
                let (closed, length) =
                    string_length(rest, *quote, if multiline && *quote == b'`' { Lines::Many } else { Lines::One });
                read = read.max(at + length + 1);
                at += if closed { length + 1 } else { 1 };
            }
            _ => at += 1,
        }
    }
    (None, read.max(at))
}

/// `printf "%s"`, `default .a`: a name, a space and the start of an argument.
fn is_call(body: &[u8]) -> bool {
    let name = body.iter().take_while(|byte| is_word(**byte)).count();
    name > 0 && matches!(body[name..], [b' ', b'"' | b'.' | b'$' | b'(', ..])
}

/// Whether the string closes, and the bytes up to and including its closing quote, or those read in vain.
fn string_length(text: &[u8], quote: u8, lines: Lines) -> (bool, usize) {
    let mut at = 0;
    while let Some(&byte) = text.get(at) {
        match byte {
            _ if byte == quote => return (true, at + 1),
            b'\n' | b'\r' if lines == Lines::One => break,
            b'\\' if quote == b'"' && matches!(text.get(at + 1), Some(b'"' | b'\\')) => at += 2,
            _ => at += 1,
        }
    }
    (false, at)
}

fn role_of(body: &[u8]) -> Role {
    let word = |text: &[u8]| text.iter().take_while(|byte| is_word(**byte)).count();
    match &body[..word(body)] {
        b"if" | b"with" | b"range" | b"block" => Role::Open,
        b"define" => Role::Define,
        b"end" => Role::End,
        b"else" | b"break" | b"continue" | b"fail" => Role::Silent,
        _ if body.starts_with(b"/*") => Role::Silent,
        _ => match body.strip_prefix(b"$").map(|name| name[word(name)..].trim_ascii_start()) {
            Some([b':', b'=', ..] | [b'=', ..]) => Role::Silent,
            _ => Role::Output,
        },
    }
}
