//! Shows what a scalar that is written over several lines comes to, since folding is hard to do in one's head.

use yamlens_model::wording::printable;
use yamlens_syntax::{Kind, Node, Style};

const MAX_SHOWN_CHARACTERS: usize = 2000;

/// A paragraph and a code block for a hover. A literal block needs none: it is what it looks like.
pub(super) fn value_of(node: Node<'_>) -> Option<String> {
    let is_folded = matches!(node.kind(), Kind::Scalar(style) if style != Style::Literal);
    if !is_folded || node.is_opaque() || !node.written().trim_end().contains(['\n', '\r']) {
        return None;
    }
    let text = node.text();
    let body = text.trim_end_matches('\n');
    let lines = match body.split('\n').count() {
        1 => "one line".into(),
        count => format!("{count} lines"),
    };
    let ending = match text.len() - body.len() {
        0 => "no line break".into(),
        1 => "a line break".into(),
        count => format!("{count} line breaks"),
    };
    Some(format!("\n\nIt folds to {lines}, with {ending} at the end:\n\n{}", code_block(body)))
}

/// A fenced block that nothing in the text can end.
fn code_block(text: &str) -> String {
    let start: String = text.chars().take(MAX_SHOWN_CHARACTERS).collect();
    let shown = start.split('\n').map(printable).collect::<Vec<_>>().join("\n");
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    let longest_run = shown.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{shown}{ellipsis}\n{fence}")
}
