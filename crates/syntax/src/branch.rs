//! Finds the branches of a template's conditions, in Go templates, Jinja and ERB alike.

use std::collections::BTreeMap;

use crate::Span;
use crate::placeholder::{Lines, Role, recognise};

enum Keyword {
    Open,
    Else,
    End,
}

/// A condition, a loop or a definition.
struct Block<'a> {
    /// The action or statement that opens it.
    head: &'a str,
    /// It is a `define` that stands in no other block.
    is_definition: bool,
    branches: Vec<Span>,
}

/// The texts that are printed if a condition comes out in one way.
pub type Alternative = Vec<Span>;

/// For each condition, its alternatives, of which only one is printed. A condition is a block with an `else`, or all the
/// blocks without one that test the same value for a word, as `{{ if eq .Values.cloud "north" }}` does.
pub fn alternatives(text: &str) -> Vec<Vec<Alternative>> {
    let mut conditions = Vec::new();
    let mut tests: BTreeMap<&str, BTreeMap<&str, Alternative>> = BTreeMap::new();
    for Block { head, branches, .. } in blocks(text) {
        if branches.len() > 1 {
            conditions.push(branches.into_iter().map(|branch| vec![branch]).collect());
        } else if let Some((value, word)) = tested_word(head) {
            tests.entry(value).or_default().entry(word).or_default().extend(branches);
        }
    }
    for by_word in tests.into_values().filter(|by_word| by_word.len() > 1) {
        let mut rivals: Vec<Alternative> = by_word.into_values().collect();
        rivals.sort_by_key(|rival| rival[0].start);
        conditions.push(rivals);
    }
    conditions
}

/// Which of a condition's alternatives holds an offset.
pub fn alternative_at(offset: usize, condition: &[Alternative]) -> Option<usize> {
    condition.iter().position(|texts| texts.iter().any(|text| text.contains(&offset)))
}

/// The bodies of the Go template's `define` blocks.
pub fn definitions(text: &str) -> Vec<Span> {
    blocks(text).into_iter().filter(|block| block.is_definition).flat_map(|block| block.branches).collect()
}

/// `.Values.cloud` and `"north"`, for a head that compares just these two.
fn tested_word(head: &str) -> Option<(&str, &str)> {
    let inside = head.strip_prefix("{{")?.strip_suffix("}}")?.trim_matches('-');
    let words: Vec<&str> = inside.split([' ', '(', ')']).filter(|word| !word.is_empty()).collect();
    let ["if", "eq", one, other] = words[..] else { return None };
    let (value, word) = if one.starts_with('"') { (other, one) } else { (one, other) };
    // A variable may be given another value between two tests.
    let value = value.strip_prefix('$').unwrap_or(value);
    (value.starts_with('.') && word.starts_with('"')).then_some((value, word))
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut found, mut open, mut at) = (Vec::new(), Vec::<Block<'_>>::new(), 0);
    while let Some(start) = memchr::memchr2(b'{', b'<', &text.as_bytes()[at..]).map(|distance| at + distance) {
        let Some(placeholder) = recognise(&text.as_bytes()[start..], Lines::Many).0 else {
            at = start + 1;
            continue;
        };
        at = start + placeholder.length;
        let written = &text[start..at];
        let Some(keyword) = keyword(written, placeholder.role) else { continue };
        if let (Keyword::Else | Keyword::End, Some(branch)) =
            (&keyword, open.last_mut().and_then(|block| block.branches.last_mut()))
        {
            branch.end = start;
        }
        match keyword {
            Keyword::Open => {
                let is_definition = placeholder.role == Role::Define && open.is_empty();
                open.push(Block { head: written, is_definition, branches: std::iter::once(at..at).collect() });
            }
            Keyword::Else => open.last_mut().into_iter().for_each(|block| block.branches.push(at..at)),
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
