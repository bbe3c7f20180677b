use yamlens_consumers::Context;
use yamlens_model::{Edit, Finding, Fix, Severity, Span};
use yamlens_syntax::{Fault, FaultKind, Kind, SegmentView, Style};

use super::is_syntax_error;
use super::lines::{Line, is_multiline};
use super::naming::Name;
use crate::rules::{Check, Entry};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "unintended-escape",
    summary: "A backslash in double quotes begins an escape, where a path or a pattern was meant.",
    why: "`\"C:\\temp\\new\"` holds a tab and a line break, and the `\\b` of a regular expression becomes a backspace. It is\n\
          reported in Windows paths and account names, and for `\\b` at the edge of a word. A backslash that begins no escape\n\
          at all is a [syntax error](#syntax-error).",
    example: ["app.yaml", "folder: \"C:\\temp\"\n", "folder: 'C:\\temp'\n"],
    traits: &[Trait::Cause],
    checks: &[Check::Entry(check), Check::Fault(check_bad_escape)],
};

const ESCAPES: [(char, &str); 13] = [
    ('t', "a tab"),
    ('n', "a line break"),
    ('r', "a carriage return"),
    ('b', "a backspace"),
    ('a', "a bell character"),
    ('f', "a form feed"),
    ('v', "a vertical tab"),
    ('e', "an escape character"),
    ('0', "a NUL character"),
    ('_', "a no-break space"),
    ('N', "a line break"),
    ('L', "a line separator"),
    ('P', "a paragraph separator"),
];

const MAX_TEXT_LENGTH: usize = 400;

/// A backslash that turns the letter after it into another character.
struct Escape<'a> {
    /// Where the backslash stands in the text between the quotes.
    at: usize,
    letter: char,
    /// `None` if YAML has no such escape.
    meaning: Option<&'static str>,
    before: &'a str,
    after: &'a str,
}

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    if value.kind() != Kind::Scalar(Style::DoubleQuoted) || !value.written().contains('\\') {
        return None;
    }
    let text = value.written().strip_prefix('"')?.strip_suffix('"').filter(|text| !is_multiline(text))?;
    // Paths and patterns are short, and a long text is most often a serialiser's work.
    let escapes = if text.len() <= MAX_TEXT_LENGTH { escapes(text) } else { return None };
    if escapes.iter().any(|escape| escape.meaning.is_none()) {
        // That is a syntax error.
        return None;
    }
    let name = Name::new(entry.walker.path().last_key());
    let is_path = escapes.iter().any(begins_path) || is_path_by_name(text, &escapes, &name);
    // A serialiser writes a real backslash as two, and real control characters as escapes.
    let is_generated = text.contains("\\n") && text.contains(' ') || text.contains("\\x") || text.contains("\\u");
    let unintended: Vec<&Escape<'_>> = if is_path {
        escapes.iter().filter(|escape| !escape.after.is_empty()).collect()
    } else {
        escapes.iter().filter(|escape| !is_generated && is_word_boundary(escape, &name)).collect()
    };
    let first = unintended.first()?;
    let message = format!(
        "in double quotes `\\{}` is {}: use single quotes, or double the backslash",
        first.letter, first.meaning?
    );
    let backslashes: Vec<usize> = unintended.iter().map(|escape| escape.at).collect();
    Some(Finding::new(RULE.name, Severity::Warning, value.span(), message).with_fixes(fixes(
        value.span(),
        text,
        &backslashes,
    )))
}

/// Gives the syntax error of a backslash that begins no escape its fixes.
fn check_bad_escape(fault: &Fault, segment: SegmentView<'_>, context: &Context) -> Option<Finding> {
    if fault.problem != FaultKind::BadEscape || !is_syntax_error(fault, context) {
        return None;
    }
    let line = Line::in_segment(segment, fault.span.start);
    let (before, after) = line.text.split_at(fault.span.start - line.start);
    let is_unescaped =
        |text: &str, at: usize| text[..at].bytes().rev().take_while(|byte| *byte == b'\\').count() % 2 == 0;
    let opening = before.rmatch_indices('"').find(|(at, _)| is_unescaped(before, *at))?.0;
    let closing = before.len() + after.match_indices('"').find(|(at, _)| is_unescaped(after, *at))?.0;
    let text = Some(&line.text[opening + 1..closing]).filter(|text| text.len() <= MAX_TEXT_LENGTH)?;
    let backslashes = literal_backslashes(&escapes(text));
    let finding = Finding::new(RULE.name, Severity::Warning, fault.span.clone(), "this begins no escape".into());
    Some(finding.with_fixes(fixes(line.start + opening..line.start + closing + 1, text, &backslashes)))
}

/// In a text with a bad escape, the backslashes that were meant as text. A `\n` is still a line break, except in a path.
fn literal_backslashes(escapes: &[Escape<'_>]) -> Vec<usize> {
    let is_path = escapes.iter().any(|escape| is_root(escape.before) || escape.before.ends_with("}}"));
    let literal = escapes.iter().filter(|escape| is_path || !matches!(escape.letter, 'n' | 't' | 'r'));
    literal.map(|escape| escape.at).collect()
}

/// The ways to make these backslashes mere text. `text` is what stands between the quotes at the ends of `span`.
fn fixes(span: Span, text: &str, backslashes: &[usize]) -> impl Iterator<Item = Fix> + use<> {
    let has_other_escapes = text.matches('\\').count() > backslashes.len();
    let single_quoted = format!("'{}'", text.replace('\'', "''"));
    let requote = (!has_other_escapes).then(|| Fix::replace("Use single quotes", span.clone(), single_quoted));
    let insertions = backslashes.iter().map(|at| span.start + 1 + at);
    let edits = insertions.map(|at| Edit { span: at..at, text: "\\".into() }).collect();
    let double = Fix::new("Double the backslashes", edits);
    requote.into_iter().chain([double])
}

/// All but the escapes that are plainly meant: of a backslash, a quote, or a character by its number.
fn escapes(text: &str) -> Vec<Escape<'_>> {
    let (mut escapes, mut characters) = (Vec::new(), text.char_indices());
    while let Some((at, _)) = characters.find(|(_, c)| *c == '\\') {
        let Some((_, letter)) = characters.next() else { break };
        let after = &text[at + 1 + letter.len_utf8()..];
        let digits = after.bytes().take_while(u8::is_ascii_hexdigit).count();
        if !matches!((letter, digits), ('\\' | '"' | '/' | ' ', _) | ('x', 2..) | ('u', 4..) | ('U', 8..)) {
            let meaning = ESCAPES.iter().find(|(known, _)| *known == letter).map(|(_, meaning)| *meaning);
            escapes.push(Escape { at, letter, meaning, before: &text[..at], after });
        }
    }
    escapes
}

/// Whether a text ends with what a Windows path begins with: `C:`, `.`, `%APPDATA%`, `\\server`.
fn is_root(before: &str) -> bool {
    let word = before.rsplit([' ', '=', '"', '\'']).next().unwrap_or_default();
    let is_drive = matches!(word.as_bytes(), [b'A'..=b'Z' | b'c' | b'd', b':']);
    let is_variable = word.len() > 2 && word.starts_with('%') && word.ends_with('%');
    let is_host = |host: &str| host.len() > 2 && host.chars().all(|c| c.is_alphanumeric() || "-.".contains(c));
    is_drive
        || is_variable
        || matches!(word, "." | ".." | "HKLM:" | "HKCU:")
        || word.strip_prefix("\\\\").is_some_and(is_host)
}

fn begins_path(escape: &Escape<'_>) -> bool {
    // In `Plan B:\nwait` the line break is meant.
    let is_in_sentence = escape.letter == 'n' && escape.before.contains(' ');
    let continues_name = escape.after.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit());
    continues_name && !is_in_sentence && is_root(escape.before)
}

/// `path: "logs\today"`, `user: "CORP\nina"`.
fn is_path_by_name(text: &str, escapes: &[Escape<'_>], name: &Name) -> bool {
    let names_path =
        name.ends_with(&["path", "dir", "directory", "folder", "dest", "src", "user", "username", "account"]);
    let is_inside_word = |escape: &Escape<'_>| {
        escape.before.ends_with(|c: char| c.is_alphanumeric() || c == '}')
            && escape.after.starts_with(char::is_alphabetic)
    };
    let is_one_path = !text.contains('/') && (!text.contains(' ') || text.starts_with("{{"));
    // A secret may well have several lines.
    let is_password = name.is_secret() && escapes.iter().all(|escape| escape.letter != 'n');
    (names_path || is_password) && is_one_path && text.len() < 100 && escapes.iter().any(is_inside_word)
}

fn is_word_boundary(escape: &Escape<'_>, name: &Name) -> bool {
    let is_word_edge = |c: char| c.is_alphanumeric() || "()[]".contains(c);
    let names_pattern = name.has(&["regex", "regexp", "pattern", "patterns", "match", "expr", "expression"]);
    let is_at_edge = escape.before.ends_with(is_word_edge) || escape.after.starts_with(is_word_edge);
    escape.letter == 'b'
        && (names_pattern || (is_at_edge && !escape.before.ends_with("\\b") && !escape.after.starts_with('\\')))
}
