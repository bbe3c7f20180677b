//! Turns a tree-sitter tree into compact nodes.

use tree_sitter::{Node, Tree};

use super::input::Input;
use crate::nodes::{Kind, Nodes, Properties, Style};
use crate::scan::Level;
use crate::{MAX_DEPTH, Span};

/// `None` if the tree does not have the shape that the line scan promised.
pub(crate) fn lower(tree: &Tree, input: &Input, text: &str, continued: &[Level]) -> Option<Nodes> {
    let mut lowering = Lowering { input, text, nodes: Nodes::default(), depth: 0, flow_depth: 0 };
    let mut roots = children(tree.root_node()).into_iter().flat_map(children).filter(is_node);
    match (roots.next(), continued) {
        (Some(root), []) => lowering.node(Some(root), 0, None)?,
        (root, [_, ..]) => lowering.parts(root, continued)?,
        (None, []) => {}
    }
    roots.next().is_none().then_some(lowering.nodes)
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn is_node(node: &Node<'_>) -> bool {
    matches!(node.kind(), "block_node" | "flow_node")
}

struct Lowering<'a> {
    input: &'a Input,
    text: &'a str,
    nodes: Nodes,
    depth: usize,
    flow_depth: usize,
}

impl Lowering<'_> {
    fn span(&self, node: Node<'_>) -> Span {
        let end = self.input.end(node.end_byte()).min(self.text.len());
        self.input.start(node.start_byte()).min(end)..end
    }

    /// Lowers the continued collections, leaving out the stand-in entry by which each holds the next.
    fn parts(&mut self, node: Option<Node<'_>>, levels: &[Level]) -> Option<()> {
        let Some((level, inner)) = levels.split_first() else { return Some(()) };
        let wanted = match (level.is_flow, level.kind) {
            (false, Kind::Mapping) => "block_mapping",
            (false, _) => "block_sequence",
            (true, Kind::Mapping) => "flow_mapping",
            (true, _) => "flow_sequence",
        };
        let mut entries = Vec::new();
        if let Some(node) = node {
            entries = children(children(node).pop().filter(|content| content.kind() == wanted)?);
            entries.retain(Node::is_named);
        }
        self.flow_depth += usize::from(level.is_flow);
        if !inner.is_empty() {
            let stand_in = (!entries.is_empty()).then(|| entries.remove(0))?;
            let held = match wanted {
                "flow_sequence" => Some(Some(stand_in).filter(is_node)?),
                _ => children(stand_in).into_iter().skip_while(is_node).find(is_node),
            };
            self.parts(held, inner)?;
        }
        let start = entries.first().map_or(0, |first| self.span(*first).start);
        let end = match node {
            Some(node) if level.is_flow => self.span(node).end,
            _ => start,
        };
        let index = self.nodes.push(level.kind, start.min(end)..end, None);
        self.entries(index, entries)?;
        self.flow_depth -= usize::from(level.is_flow);
        Some(())
    }

    /// Lowers a node. An absent one is an empty scalar at `position`.
    fn node(&mut self, node: Option<Node<'_>>, position: usize, parent: Option<usize>) -> Option<()> {
        let mut properties = Properties { node: self.nodes.list.len(), ..Properties::default() };
        let (mut content, mut span) = (None, position..position);
        for child in node.map(children).unwrap_or_default() {
            span = self.span(child);
            match child.kind() {
                "anchor" => properties.anchor = Some(span.clone()),
                "tag" => properties.tag = Some(span.clone()),
                _ => content = Some(child),
            }
        }
        let name = content.map_or("", |content| content.kind());
        let kind = match name {
            "block_mapping" | "flow_mapping" => Kind::Mapping,
            "block_sequence" | "flow_sequence" => Kind::Sequence,
            "alias" => Kind::Alias,
            "single_quote_scalar" => Kind::Scalar(Style::SingleQuoted),
            "double_quote_scalar" => Kind::Scalar(Style::DoubleQuoted),
            "block_scalar" if self.text[span.start..].starts_with('|') => Kind::Scalar(Style::Literal),
            "block_scalar" => Kind::Scalar(Style::Folded),
            _ => Kind::Scalar(Style::Plain),
        };
        match (name, content) {
            (_, None) => span.start = span.end,
            ("block_mapping" | "block_sequence", _) => span.end = span.start,
            ("block_scalar", Some(content)) => {
                let length = self.input.text[content.byte_range()].trim_ascii_end().len();
                span.end = self.input.end(content.start_byte() + length).clamp(span.start, self.text.len());
            }
            _ => {}
        }
        let index = self.push(kind, span, parent);
        if properties.anchor.is_some() || properties.tag.is_some() {
            self.nodes.list[index].has_properties = true;
            self.nodes.properties.push(properties);
        }
        if let (Kind::Mapping | Kind::Sequence, Some(content)) = (kind, content) {
            let flow = usize::from(name.starts_with("flow"));
            self.flow_depth += flow;
            self.entries(index, children(content))?;
            self.flow_depth -= flow;
        }
        Some(())
    }

    fn push(&mut self, kind: Kind, span: Span, parent: Option<usize>) -> usize {
        let opaque = matches!(kind, Kind::Scalar(_) | Kind::Alias) && self.input.is_opaque(&span);
        let index = self.nodes.push(kind, span, parent);
        self.nodes.list[index].opaque = opaque;
        self.nodes.list[index].in_flow = self.flow_depth > 0;
        index
    }

    fn entries(&mut self, collection: usize, entries: Vec<Node<'_>>) -> Option<()> {
        self.depth += 1;
        if self.depth > 2 * MAX_DEPTH {
            return None;
        }
        let parent = Some(collection);
        for entry in entries {
            let span = self.span(entry);
            match (entry.kind(), self.nodes.list[collection].kind) {
                ("block_sequence_item", _) => {
                    let parts = children(entry);
                    self.node(parts.iter().copied().find(is_node), self.span(*parts.first()?).end, parent)?;
                }
                ("flow_node", Kind::Sequence) => self.node(Some(entry), span.start, parent)?,
                ("flow_node", _) => {
                    self.node(Some(entry), span.start, parent)?;
                    self.node(None, span.end, parent)?;
                }
                ("flow_pair", Kind::Sequence) => {
                    let pair = self.push(Kind::Mapping, span, parent);
                    self.entries(pair, vec![entry])?;
                }
                ("flow_pair" | "block_mapping_pair", _) => {
                    let parts = children(entry);
                    let colon = parts.iter().position(|part| part.kind() == ":").unwrap_or(parts.len());
                    let value_position = parts.get(colon).map_or(span.end, |colon| self.span(*colon).end);
                    self.node(parts[..colon].iter().copied().find(is_node), span.start, parent)?;
                    self.node(parts[colon..].iter().copied().find(is_node), value_position, parent)?;
                }
                _ => {}
            }
        }
        self.depth -= 1;
        self.nodes.close(collection);
        Some(())
    }
}
