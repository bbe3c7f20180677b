//! The yardstick for segmented parsing: what one plain tree-sitter parse makes of a whole text.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser};
use yamlens_syntax::{Kind, Source, Style};

/// The documents in flow style, each scalar as it is written. `None` if the grammar rejects the text.
pub(crate) fn parsed_outline(text: &str) -> Option<String> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_yaml::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
    let mut stop =
        |state: &ParseState| if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let options = ParseOptions::new().progress_callback(&mut stop);
    let tree = parser.parse_with_options(&mut |at, _| &text.as_bytes()[at.min(text.len())..], None, Some(options))?;
    let root = tree.root_node();
    let roots = children(root).into_iter().filter_map(|document| children(document).into_iter().find(is_node));
    let is_whole = !root.has_error() && text[root.end_byte()..].trim().is_empty();
    is_whole.then(|| roots.map(|root| parsed(Some(root), text)).collect::<Vec<_>>().join("\n"))
}

/// The same outline, of the segments.
pub(crate) fn segmented_outline(source: &Source) -> String {
    source.roots().map(segmented).collect::<Vec<_>>().join("\n")
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn is_node(node: &Node<'_>) -> bool {
    matches!(node.kind(), "block_node" | "flow_node")
}

fn parsed(node: Option<Node<'_>>, text: &str) -> String {
    let content = node.and_then(|node| children(node).pop()).filter(|last| !matches!(last.kind(), "anchor" | "tag"));
    let Some(content) = content else { return String::new() };
    let pair = |pair: Node<'_>| {
        let side = |name| parsed(pair.child_by_field_name(name), text);
        format!("{}: {}", side("key"), side("value"))
    };
    let entry = |entry: Node<'_>| match (content.kind(), entry.kind()) {
        ("flow_sequence", "flow_pair") => format!("{{{}}}", pair(entry)),
        ("flow_sequence", _) => parsed(Some(entry), text),
        (_, "flow_node") => format!("{}: ", parsed(Some(entry), text)),
        (_, "block_sequence_item") => parsed(children(entry).into_iter().find(is_node), text),
        _ => pair(entry),
    };
    let entries = || children(content).into_iter().filter(Node::is_named).map(entry).collect::<Vec<_>>().join(", ");
    match content.kind() {
        "block_mapping" | "flow_mapping" => format!("{{{}}}", entries()),
        "block_sequence" | "flow_sequence" => format!("[{}]", entries()),
        "block_scalar" => block_words(&text[content.byte_range()]),
        _ => text[content.byte_range()].into(),
    }
}

fn segmented(node: yamlens_syntax::Node<'_>) -> String {
    let entry = |child: yamlens_syntax::Child<'_>| {
        child.key.map(|key| segmented(key) + ": ").unwrap_or_default() + &segmented(child.value)
    };
    let entries = || node.children().map(entry).collect::<Vec<_>>().join(", ");
    match node.kind() {
        Kind::Mapping => format!("{{{}}}", entries()),
        Kind::Sequence => format!("[{}]", entries()),
        Kind::Scalar(Style::Literal | Style::Folded) => block_words(node.written()),
        _ => node.written().into(),
    }
}

/// The two parses may end a block scalar at different places in the blank space after it.
fn block_words(written: &str) -> String {
    let (header, body) = written.split_once(['\n', '\r']).unwrap_or((written, ""));
    header.split_whitespace().take(1).chain(body.split_whitespace()).collect::<Vec<_>>().join(" ")
}
