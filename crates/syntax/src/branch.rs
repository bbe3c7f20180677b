//! Finds the branches of a template's conditions, in Go templates, Jinja and ERB alike.

use crate::Span;
use crate::placeholder::{Lines, Role, recognise};

enum Keyword {
    Open,
    Else,
    End,
}

/// For each condition or loop with an `else`, the texts of its branches. An inner one comes before its outer one.
pub fn alternatives(text: &str) -> Vec<Vec<Span>> {
    blocks(text).into_iter().map(|(_, branches)| branches).filter(|branches| branches.len() > 1).collect()
}

/// The bodies of the Go template's `define` blocks.
pub fn definitions(text: &str) -> Vec<Span> {
    blocks(text).into_iter().filter(|(defines, _)| *defines).flat_map(|(_, body)| body).collect()
}

/// Each block's branches, and whether it is a `define` that stands in no other block.
fn blocks(text: &str) -> Vec<(bool, Vec<Span>)> {
    let (mut found, mut open, mut at) = (Vec::new(), Vec::<(bool, Vec<Span>)>::new(), 0);
    while let Some(start) = memchr::memchr2(b'{', b'<', &text.as_bytes()[at..]).map(|distance| at + distance) {
        let Some(placeholder) = recognise(&text.as_bytes()[start..], Lines::Many).0 else {
            at = start + 1;
            continue;
        };
        at = start + placeholder.length;
        let Some(keyword) = keyword(&text[start..at], placeholder.role) else { continue };
        if let (Keyword::Else | Keyword::End, Some(branch)) =
            (&keyword, open.last_mut().and_then(|(_, all)| all.last_mut()))
        {
            branch.end = start;
        }
        match keyword {
            Keyword::Open => {
                open.push((placeholder.role == Role::Define && open.is_empty(), std::iter::once(at..at).collect()))
            }
            Keyword::Else => open.last_mut().into_iter().for_each(|(_, branches)| branches.push(at..at)),
            Keyword::End => found.extend(open.pop()),
        }
    }
    found
}

fn keyword(written: &str, role: Role) -> Option<Keyword> {
    let mut words = written.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let is_comment = written[2..].trim_start_matches(['-', ' ']).starts_with(['#', '/']);
    match (&written[..2], role, words.next()?) {
        (_, Role::Output, _) | ("{#", ..) => None,
        _ if is_comment => None,
        (_, Role::Open | Role::Define, _) | ("{%" | "<%", _, "if" | "for" | "unless" | "case") => Some(Keyword::Open),
        (_, _, "else" | "elif" | "elsif" | "when") => Some(Keyword::Else),
        (_, _, "end" | "endif" | "endfor") => Some(Keyword::End),
        ("<%", ..) => words.any(|word| word == "do").then_some(Keyword::Open),
        _ => None,
    }
}
