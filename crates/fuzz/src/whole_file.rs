//! The yardstick for segmented parsing: what one plain tree-sitter parse makes of a whole text.

use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};
use yamlens_syntax::{Kind, Source, Style};

/// `None` if the grammar rejects the text.
pub(crate) fn parse(text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_yaml::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
    let mut stop =
        |state: &ParseState| if state.has_error() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let options = ParseOptions::new().progress_callback(&mut stop);
    let tree = parser.parse_with_options(&mut |at, _| &text.as_bytes()[at.min(text.len())..], None, Some(options))?;
    let root = tree.root_node();
    let is_whole = !root.has_error() && text[root.end_byte()..].trim().is_empty();
    is_whole.then_some(tree)
}

/// Whether the grammar takes a text, or would but for a known fault of its own.
pub(crate) fn is_yaml(text: &str) -> bool {
    parse(text).is_some() || parse(&without_leading_dashes(text)).is_some()
}

/// The grammar wrongly rejects a key that begins with a dash, if a list ends in the same column.
fn without_leading_dashes(text: &str) -> String {
    let mend = |line: &str| match line.split_ascii_whitespace().next() {
        Some(word) if word.starts_with('-') && word != "-" && !(word == "---" && line.starts_with('-')) => {
            line.replacen('-', "x", 1)
        }
        _ => line.into(),
    };
    text.split_inclusive(['\n', '\r']).map(mend).collect()
}

/// The documents in flow style: each anchor, tag and scalar as it is written, and each flow collection with its span.
pub(crate) fn parsed_outline(text: &str) -> Option<String> {
    let tree = parse(text)?;
    let documents = children(tree.root_node()).into_iter();
    let roots = documents.filter_map(|document| children(document).into_iter().find(is_node));
    Some(roots.map(|root| parsed(Some(root), text)).collect::<Vec<_>>().join("\n"))
}

/// The same outline, of the segments.
pub(crate) fn segmented_outline(source: &Source) -> String {
    let text = source.rope().to_string();
    source.roots().map(|root| segmented(root, &text)).collect::<Vec<_>>().join("\n")
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn is_node(node: &Node<'_>) -> bool {
    matches!(node.kind(), "block_node" | "flow_node")
}

fn with_properties(anchor: Option<&str>, tag: Option<&str>, content: String) -> String {
    let anchor = anchor.map(|name| format!("&{name} ")).unwrap_or_default();
    let tag = tag.map(|tag| format!("{tag} ")).unwrap_or_default();
    anchor + &tag + &content
}

fn parsed(node: Option<Node<'_>>, text: &str) -> String {
    let parts = node.map(children).unwrap_or_default();
    let property = |kind: &str| parts.iter().find(|part| part.kind() == kind).map(|part| &text[part.byte_range()]);
    let content = parts.last().filter(|last| !matches!(last.kind(), "anchor" | "tag"));
    let content = content.map(|content| parsed_content(*content, text)).unwrap_or_default();
    with_properties(property("anchor").map(|anchor| &anchor[1..]), property("tag"), content)
}

fn parsed_content(content: Node<'_>, text: &str) -> String {
    let pair = |pair: Node<'_>| {
        let side = |name| parsed(pair.child_by_field_name(name), text);
        format!("{}: {}", side("key"), side("value"))
    };
    let entry = |entry: Node<'_>| match (content.kind(), entry.kind()) {
        ("flow_sequence", "flow_pair") => format!("{{{}}}@{:?}", pair(entry), entry.byte_range()),
        ("flow_sequence", _) => parsed(Some(entry), text),
        (_, "flow_node") => format!("{}: ", parsed(Some(entry), text)),
        (_, "block_sequence_item") => parsed(children(entry).into_iter().find(is_node), text),
        _ => pair(entry),
    };
    let entries = || children(content).into_iter().filter(Node::is_named).map(entry).collect::<Vec<_>>().join(", ");
    match content.kind() {
        "block_mapping" => format!("{{{}}}", entries()),
        "block_sequence" => format!("[{}]", entries()),
        "flow_mapping" => format!("{{{}}}@{:?}", entries(), content.byte_range()),
        "flow_sequence" => format!("[{}]@{:?}", entries(), content.byte_range()),
        "block_scalar" => block_words(&text[content.byte_range()]),
        _ => text[content.byte_range()].into(),
    }
}

fn segmented(node: yamlens_syntax::Node<'_>, text: &str) -> String {
    assert_eq!(node.written(), &text[node.span()]);
    let entry = |child: yamlens_syntax::Child<'_>| {
        child.key.map(|key| segmented(key, text) + ": ").unwrap_or_default() + &segmented(child.value, text)
    };
    let entries = || node.children().map(entry).collect::<Vec<_>>().join(", ");
    let flow_span = if node.span().is_empty() { String::new() } else { format!("@{:?}", node.span()) };
    let content = match node.kind() {
        Kind::Mapping => format!("{{{}}}{flow_span}", entries()),
        Kind::Sequence => format!("[{}]{flow_span}", entries()),
        Kind::Scalar(Style::Literal | Style::Folded) => block_words(node.written()),
        _ => node.written().into(),
    };
    with_properties(node.anchor(), node.tag_span().map(|span| &text[span]), content)
}

/// The two parses may end a block scalar at different places in the blank space after it.
fn block_words(written: &str) -> String {
    let (header, body) = written.split_once(['\n', '\r']).unwrap_or((written, ""));
    header.split_whitespace().take(1).chain(body.split_whitespace()).collect::<Vec<_>>().join(" ")
}
