use yamlens_consumers::Context;
use yamlens_model::quoting::can_stand_bare;
use yamlens_model::wording::code;
use yamlens_model::{Edit, Finding, Fix, Severity};
use yamlens_readers::{Reader, Value};
use yamlens_syntax::{Fault, FaultKind, Kind, Node, SegmentView, Style};

use super::is_syntax_error;
use super::lines::{Line, is_multiline, lines_of};
use super::naming::Name;
use super::shell::{self, Nesting};
use crate::rules::{Check, Entry};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "pasted-character",
    summary: "A curly quote, a long dash or an invisible space stands where a plain one was meant.",
    why: "Word processors, chats and web pages swap these in. To YAML and to the shell they are letters like any other, so they\n\
          become a part of the text. They are reported around a key or a value, inside a single word, and in commands.\n\
          Sentences are left alone.",
    example: ["app.yaml", "scrape: “true”\n", "scrape: \"true\"\n"],
    traits: &[Trait::Cause],
    checks: &[Check::Entry(check_key), Check::Entry(check_value), Check::Fault(check_fault)],
};

const DOUBLE_QUOTES: [char; 3] = ['“', '”', '„'];
const SINGLE_QUOTES: [char; 2] = ['‘', '’'];
const DASHES: [char; 3] = ['–', '—', '−'];
const SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2007}', '\u{2009}'];
const ZERO_WIDTH: [char; 2] = ['\u{200b}', '\u{2060}'];

/// A text with more words than this is taken for a sentence.
const MAX_WORDS: usize = 3;

fn check_key(entry: &Entry<'_>) -> Option<Finding> {
    let key = entry.child.key.filter(|key| !key.written().is_ascii())?;
    let is_name = key.written().split_whitespace().count() == 1;
    if key.kind() != Kind::Scalar(Style::Plain) || key.is_opaque() || !(is_name || key.written().starts_with(SPACES)) {
        return None;
    }
    indentation(key).or_else(|| curly_quotes(key, None)).or_else(|| invisible(key))
}

fn check_value(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    let Kind::Scalar(style) = value.kind() else { return None };
    if value.written().is_ascii() || entry.place.opaque {
        return None;
    }
    if let Some(finding) = false_list(value, entry) {
        return Some(finding);
    }
    let (name, is_block) = (Name::new(entry.walker.path().last_key()), matches!(style, Style::Literal | Style::Folded));
    let is_sentence = value.written().split_whitespace().nth(MAX_WORDS).is_some();
    let is_command = shell::is_command_key(entry.walker.path().last_key());
    // A manifest has few fields for sentences, where a data file may be full of quotations.
    let is_setting =
        entry.walker.context.profile().reader.is_some() || is_command || !value.written().contains(char::is_alphabetic);
    let is_text = name.is_prose() || (is_sentence && !is_setting);
    if !is_block && !is_text && !is_multiline(value.written()) {
        let in_quotes = if style == Style::Plain { curly_quotes(value, Some(entry)) } else { None };
        if let Some(finding) = in_quotes.or_else(|| if is_sentence { None } else { invisible(value) }) {
            // In a data file's list of names, it is shown and does no harm.
            let is_datum = !is_setting && entry.child.key.is_none() && value.text().starts_with(char::is_uppercase);
            return Some(if is_datum { Finding { harm: Severity::Hint, ..finding } } else { finding });
        }
    }
    if is_command { in_command(value, entry) } else { None }
}

/// Gives a fix to the syntax errors that pasted characters cause.
fn check_fault(fault: &Fault, segment: SegmentView<'_>, context: &Context) -> Option<Finding> {
    if !matches!(fault.problem, FaultKind::NoBreakSpace | FaultKind::ColonInValue) || !is_syntax_error(fault, context) {
        return None;
    }
    let line = Line::in_segment(segment, fault.span.start);
    let fix = if fault.problem == FaultKind::NoBreakSpace {
        let (at, space) = line.text.match_indices('\u{a0}').find(|(at, _)| line.text[..*at].ends_with([':', '-']))?;
        Fix::replace("Use an ordinary space", line.start + at..line.start + at + space.len(), " ")
    } else {
        let written = line.text.get(fault.span.start - line.start..fault.span.end - line.start)?;
        Fix { title: "Use straight quotes".into(), ..Fix::quote(fault.span.clone(), between_curly_quotes(written)?) }
    };
    let finding = Finding::new(RULE.name, Severity::Warning, fault.span.clone(), "this was pasted".into());
    Some(finding.with_fixes([fix]))
}

/// Lines under a key that begin with a long dash, or with a dash and a no-break space.
fn false_list(value: Node<'_>, entry: &Entry<'_>) -> Option<Finding> {
    let marker =
        |line: Line<'_>| ["-\u{a0}", "– ", "— ", "–\u{a0}"].into_iter().find(|marker| line.text.starts_with(marker));
    let first =
        lines_of(value).next().filter(|line| value.kind() == Kind::Scalar(Style::Plain) && marker(*line).is_some())?;
    if value.in_flow() || Line::at(entry.walker.file.source, first.start).trimmed().start != first.start {
        return None;
    }
    let mend = |line: Line<'_>| Some(Edit { span: line.start..line.start + marker(line)?.len(), text: "- ".into() });
    let edits = lines_of(value).map(Line::trimmed).filter_map(mend).collect();
    let fix = Fix::new("Use plain characters", edits);
    let character = first.text.chars().find(|c| !c.is_ascii())?;
    let message =
        format!("{} makes text of this list: an item begins with a plain `-` and a space", described(character));
    Some(Finding::new(RULE.name, Severity::Warning, first.span(), message).with_fixes([fix]))
}

fn between_curly_quotes(written: &str) -> Option<&str> {
    let between = |curly: &[char], straight: char| {
        let is_quote = |c: char| curly.contains(&c) || c == straight;
        written.strip_prefix(curly)?.strip_suffix(is_quote).filter(|inner| !inner.contains(curly))
    };
    between(&DOUBLE_QUOTES, '"').or_else(|| between(&SINGLE_QUOTES, '\''))
}

/// A key behind no-break spaces, which look like indentation and are none.
fn indentation(key: Node<'_>) -> Option<Finding> {
    let name = key.written().trim_start_matches(|c| c == ' ' || SPACES.contains(&c));
    let margin = key.written().strip_suffix(name).filter(|margin| !margin.is_empty() && !name.is_empty())?;
    let (start, spaces) = (key.span().start, " ".repeat(margin.chars().count()));
    let message = format!("no-break spaces (U+00A0) do not indent: they become a part of the key {}", code(name));
    let fix = Fix::replace("Use ordinary spaces", start..start + margin.len(), spaces);
    Some(Finding::new(RULE.name, Severity::Warning, key.span(), message).with_fixes([fix]))
}

/// `entry` is given for a value.
fn curly_quotes(scalar: Node<'_>, entry: Option<&Entry<'_>>) -> Option<Finding> {
    let written = scalar.written();
    let inner = between_curly_quotes(written)?;
    let expectation = entry.and_then(|entry| entry.walker.expectation(entry.place));
    let reading = Reader::Yaml12.read(inner);
    let is_no_text = reading != Value::Str && expectation.is_some_and(|field| field.wants_instead(&reading, inner));
    let fix = if is_no_text {
        Fix::replace("Remove the quotes", scalar.span(), inner)
    } else {
        Fix { title: "Use straight quotes".into(), ..Fix::quote(scalar.span(), inner) }
    };
    let message = format!("curly quotes do not quote: they become a part of the text {}", code(written));
    Some(Finding::new(RULE.name, Severity::Warning, scalar.span(), message).with_fixes([fix]))
}

/// An invisible character at either end of a scalar, or a zero-width one in a word of plain letters.
fn invisible(scalar: Node<'_>) -> Option<Finding> {
    let is_invisible = |c: char| SPACES.contains(&c) || ZERO_WIDTH.contains(&c);
    let is_plain = scalar.kind() == Kind::Scalar(Style::Plain);
    let written = scalar.written();
    let text = if is_plain { written } else { written.get(1..written.len() - 1)? };
    // A no-break space before `#` keeps a comment from being one.
    let before_comment = text.match_indices('#').find(|(at, _)| is_plain && text[..*at].ends_with(SPACES));
    let (text, comment) = text.split_at(before_comment.map_or(text.len(), |(at, _)| at));
    let meant = text.trim_matches(|c| is_invisible(c) || c == ' ').replace(ZERO_WIDTH, "");
    let is_deliberate =
        !is_plain && (meant.is_empty() || meant.contains(' ') || !meant.contains(char::is_alphanumeric));
    if meant == text || !meant.is_ascii() || is_deliberate {
        return None;
    }
    let character = text.chars().find(|c| is_invisible(*c))?;
    let start = scalar.span().start + usize::from(!is_plain);
    let is_quoted =
        meant.len() > 1 && ['"', '\''].iter().any(|quote| meant.starts_with(*quote) && meant.ends_with(*quote));
    let replacement = if comment.is_empty() { meant.clone() } else { format!("{meant} ") };
    let fix = Fix::replace("Remove the invisible character", start..start + text.len(), replacement);
    let stays_valid = !is_plain || is_quoted || can_stand_bare(&meant, scalar.in_flow());
    let message = format!("{} is a part of this text, which is therefore not {}", described(character), code(&meant));
    Some(Finding::new(RULE.name, Severity::Warning, scalar.span(), message).with_fixes(stays_valid.then_some(fix)))
}

/// The characters in a command that the shell or the program would have to understand.
fn in_command(command: Node<'_>, entry: &Entry<'_>) -> Option<Finding> {
    let is_block = matches!(command.kind(), Kind::Scalar(Style::Literal | Style::Folded));
    let is_quoted = matches!(command.kind(), Kind::Scalar(Style::SingleQuoted | Style::DoubleQuoted));
    let written = command.written();
    let first_word = written.trim_start_matches(['"', '\'', '|', '>', '-', '+']).split_whitespace().next()?;
    let is_option = written.trim_start_matches(['"', '\'']).starts_with(|c| c == '-' || DASHES.contains(&c));
    let is_for_shell = shell::is_command(first_word) || (is_block && shell::is_script(entry));
    if written.contains("<<") || !(is_for_shell || (is_option && !written.contains(' '))) {
        return None;
    }
    let (mut nesting, mut found) = (Nesting::default(), Vec::new());
    for line in lines_of(command).skip(usize::from(is_block)) {
        let mut previous = ' ';
        let skipped = usize::from(is_quoted && line.start == command.span().start);
        for (at, c) in line.text.char_indices().skip(skipped) {
            if c == '#' && previous.is_whitespace() && !nesting.is_quoted() {
                break;
            }
            let rest = &line.text[at + c.len_utf8()..];
            if let Some(plain) = plain_form(previous, c, rest)
                && !nesting.is_quoted()
            {
                found.push((c, Edit { span: line.start + at..line.start + at + c.len_utf8(), text: plain.into() }));
            }
            nesting.read_character(c);
            previous = c;
        }
    }
    let (character, first) = found.first()?;
    let message = format!("{} means nothing in a command: it becomes a part of the word", described(*character));
    let finding = Finding::new(RULE.name, Severity::Warning, first.span.clone(), message);
    // Straight quotes could end the scalar's own.
    let can_replace = !is_quoted || found.iter().all(|(_, edit)| !edit.text.contains(['"', '\'']));
    let edits = found.into_iter().map(|(_, edit)| edit).collect();
    let fix = Fix::new("Use plain characters", edits);
    Some(finding.with_fixes(can_replace.then_some(fix)))
}

/// What a character in a command was before it was pasted.
fn plain_form(previous: char, c: char, rest: &str) -> Option<&'static str> {
    let is_inside_word = previous.is_alphabetic() && rest.starts_with(char::is_alphabetic);
    let option = if previous.is_whitespace() && DASHES.contains(&c) { rest.split([' ', '=']).next() } else { None };
    match option {
        Some(name) if name.starts_with('-') || (name.len() == 1 && name != " ") => Some("-"),
        Some(name) if name.starts_with(|c: char| c.is_ascii_alphabetic()) => Some("--"),
        _ if DOUBLE_QUOTES.contains(&c) => Some("\""),
        _ if SINGLE_QUOTES.contains(&c) && !is_inside_word => Some("'"),
        _ if SPACES.contains(&c) => Some(" "),
        _ => ZERO_WIDTH.contains(&c).then_some(""),
    }
}

fn described(c: char) -> String {
    match c {
        _ if ZERO_WIDTH.contains(&c) => format!("a zero-width character (U+{:04X})", u32::from(c)),
        '\u{2009}' => "a thin space (U+2009)".into(),
        _ if SPACES.contains(&c) => format!("a no-break space (U+{:04X})", u32::from(c)),
        _ if DASHES.contains(&c) => format!("the long dash `{c}`"),
        _ => format!("the curly quote `{c}`"),
    }
}
