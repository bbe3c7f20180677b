use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_syntax::{Kind, Node, Style};

use super::lines::{Line, is_multiline, text_from};
use super::shell::{self, Nesting};
use crate::Rule;
use crate::rules::{Check, Entry};

pub(crate) const RULE: Rule = Rule {
    name: "split-by-colon",
    summary: "A `: ` inside a list item makes a mapping of it.",
    why: "Quotes inside a bare value protect nothing, so the text before `: ` becomes a key. It is reported where the colon\n\
          stands between quotes, or the item is a command in a list of commands. Where the field is known to take only\n\
          text, this is a [type mismatch](#type-mismatch).",
    example: ["app.yaml", "runcmd:\n  - echo \"stage: ready\"\n", "runcmd:\n  - 'echo \"stage: ready\"'\n"],
    traits: &[],
    checks: &[Check::Entry(check)],
};

fn check(entry: &Entry<'_>) -> Option<Finding> {
    let item = entry.child.value;
    if entry.child.key.is_some() || item.kind() != Kind::Mapping || item.in_flow() {
        return None;
    }
    let mut entries = item.children_here();
    let first = entries.next()?;
    let (key, value) = (first.key?, first.value);
    if key.kind() != Kind::Scalar(Style::Plain) || !key.written().contains([' ', '"', '\'']) || entries.next().is_some()
    {
        return None;
    }
    let source = entry.walker.file.source;
    let is_on_one_line = value.span().end <= Line::at(source, key.span().start).end();
    let is_block = matches!(value.kind(), Kind::Scalar(Style::Literal | Style::Folded));
    if !is_on_one_line || is_block || has_fault_on_line(entry, key.span().start) {
        return None;
    }
    let span = key.span().start..value.span().end;
    let written = &text_from(source, span.start)[..span.len()];
    let is_command = shell::is_command_key(entry.walker.path().last_key()) && shell::is_command(key.written());
    let is_filled_in_later = entry.walker.context.templated && written.contains("{{");
    if !(is_command || has_colon_in_quotes(key.written(), written)) || is_filled_in_later || is_multiline(written) {
        return None;
    }
    if entry.walker.expectation(entry.place).is_some_and(|expectation| !expectation.accepts.mapping) {
        return None;
    }
    let message = format!("`: ` makes a mapping of this item, with the key {}: quote the item", code(key.written()));
    Some(Finding::new(RULE.name, Severity::Warning, span.clone(), message).with_fixes([Fix::quote(span, written)]))
}

/// Whether a key is the first part of a list item that has been split between its quotes.
pub(crate) fn is_inside_quotes(key: Node<'_>) -> bool {
    let Some((item, entry)) = key.parent().zip(key.as_child()) else { return false };
    let is_item = item.parent().is_some_and(|list| list.kind() == Kind::Sequence) && !item.in_flow();
    let written = format!("{}: {}", key.written(), entry.value.written());
    is_item
        && item.children().nth(1).is_none()
        && !is_multiline(&written)
        && has_colon_in_quotes(key.written(), &written)
}

fn has_colon_in_quotes(key: &str, item: &str) -> bool {
    let opens_quote = |quote: &str| key.contains(&format!(" {quote}")) || key.contains(&format!("={quote}"));
    let is_open_after = |text: &str| {
        let mut nesting = Nesting::default();
        nesting.read(text);
        nesting.is_quoted()
    };
    (opens_quote("\"") || opens_quote("'")) && is_open_after(key) && !is_open_after(item)
}

fn has_fault_on_line(entry: &Entry<'_>, offset: usize) -> bool {
    let source = entry.walker.file.source;
    let line = Line::at(source, offset).span();
    let mut faults = source.segment_at(offset).into_iter().flat_map(|index| source.segment(index).faults());
    faults.any(|fault| line.contains(&fault.span.start))
}
