//! The spans on which tree-sitter-yaml is no yardstick, because templates or real parsers read them otherwise.

use tree_sitter::Node;
use yamlens_syntax::{Fault, FaultKind, Span};

use crate::whole_file::parse;

/// The placeholders that may hold YAML's own marks. The grammar takes `{{ x }}` for nested mappings.
#[rustfmt::skip]
const PLACEHOLDERS: &[(&str, &str)] = &[
    ("${{", "}}"), ("{{", "}}"), ("${", "}"), ("$(", ")"), ("$[[", "]]"), ("{%", "%}"), ("{#", "#}"), ("<%", "%>"),
    ("<< ", " >>"), ("%{", "}"), ("#{ ", "}#"), ("#%", "%#"),
];

/// One such span of a text that the grammar accepts, and harmless text for its place.
pub(crate) fn exemption(text: &str, faults: &[Fault]) -> Option<(Span, String)> {
    let tree = parse(text)?;
    let templated = placeholder(text).or_else(|| variable_line(text));
    templated.or_else(|| overlooked_fault(faults)).or_else(|| misread(tree.root_node(), text, faults))
}

fn placeholder(text: &str) -> Option<(Span, String)> {
    PLACEHOLDERS.iter().find_map(|(opener, closer)| {
        let start = text.find(opener)?;
        let inside = start + opener.len();
        let end = inside + text[inside..].find(closer)? + closer.len();
        Some((start..end, "x".into()))
    })
}

/// A `$NAME` that begins a line may stand for whole entries, and is then left out of the tree.
fn variable_line(text: &str) -> Option<(Span, String)> {
    let begins_line = |at: &usize| {
        let before = text[..*at].trim_end_matches([' ', '\t', '\u{feff}']);
        before.is_empty() || before.ends_with(['\n', '\r'])
    };
    text.match_indices('$').map(|(at, _)| at).find(begins_line).map(|at| (at..at + 1, "x".into()))
}

/// The grammar lets these pass, though real parsers refuse them.
fn overlooked_fault(faults: &[Fault]) -> Option<(Span, String)> {
    let is_overlooked = |fault: &&Fault| {
        matches!(fault.problem, FaultKind::TabIndent | FaultKind::ControlCharacter | FaultKind::WideBlankLine)
    };
    let span = &faults.iter().find(is_overlooked)?.span;
    // An empty span is the end of a line whose only text is a tab.
    Some((span.start - usize::from(span.is_empty())..span.end, String::new()))
}

fn misread(node: Node<'_>, text: &str, faults: &[Fault]) -> Option<(Span, String)> {
    let span = node.byte_range();
    match node.kind() {
        // It ends a tag at any character that a tag cannot hold, and starts the value there.
        "tag" if text[span.end..].starts_with(|next: char| !" \t\r\n,]}".contains(next)) => {
            Some((span.end..span.end, " ".into()))
        }
        // It loses a block scalar's indentation if that begins with a blank line, as which a carriage return counts,
        // and so takes in lines that are faults.
        "block_scalar" if faults.iter().any(|fault| span.contains(&fault.span.start)) => {
            let header_end = span.start + text[span.clone()].find(['\n', '\r'])?;
            let blank_end = text.len() - text[header_end + 1..].trim_start_matches(' ').len();
            text[blank_end..].starts_with(['\n', '\r']).then(|| (header_end..blank_end, String::new()))
        }
        _ => node.children(&mut node.walk()).find_map(|child| misread(child, text, faults)),
    }
}
