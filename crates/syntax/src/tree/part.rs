//! The parts of collections. A collection that spans several segments has a node, its *part*, in each segment that
//! holds some of its children. [`super::join`] links those parts.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::NodeId;
use crate::nodes::{Kind, Nodes};
use crate::scan::Piece;

/// A collection's node that continues one in an earlier segment, or that a later segment may continue.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub shape: Shape,
    pub links: Links,
}

/// All that the join reads of a part. It follows from the part's own segment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// Its index among the segment's nodes.
    pub node: u32,
    pub kind: Kind,
    /// The collection began in an earlier segment.
    pub continues: bool,
    pub is_flow: bool,
    /// It is the first part of a flow sequence under a steering key, as in `type: [string, "null"]`.
    pub steers_parent: bool,
    /// The collection ends in this part without its closing bracket.
    pub lacks_closer: bool,
    /// How many items it has. The entries of a mapping have no index, so they are not counted.
    pub item_count: u32,
    /// A hash of the collection's kind and tag, and of the key that it stands under.
    pub label_hash: u64,
    /// A hash of this part's entries that have a steering key, or 0 if there are none.
    pub steering_hash: u64,
}

/// What the join finds out about a part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Links {
    pub first: Link,
    pub next: Option<Link>,
    /// Set only in a flow collection's first part.
    pub last: Link,
    /// Set only in a flow collection's first part: its bracket is never closed.
    pub is_unclosed: bool,
    /// How many items the earlier parts have.
    pub items_before: u32,
}

/// The way from one part to another. Being relative, it outlasts edits to other documents.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    segments_ahead: i32,
    node: u32,
}

impl Link {
    pub(crate) fn between(from_segment: usize, to: NodeId) -> Self {
        Self { segments_ahead: to.segment as i32 - from_segment as i32, node: to.index }
    }

    pub(crate) fn followed_from(self, from: NodeId) -> NodeId {
        NodeId { segment: from.segment.wrapping_add_signed(self.segments_ahead), index: self.node }
    }
}

/// A segment's parts: those that it continues, then those that it leaves open, each from the outermost inwards.
pub(crate) fn parts(text: &str, nodes: &Nodes, piece: &Piece, steering_keys: &[&str]) -> Box<[Part]> {
    let finder = Finder { text, nodes, piece, steering_keys };
    // Nodes without a parent stand in the order in which they end, so the outermost is the last.
    let parentless: Vec<usize> = nodes.children(None).collect();
    let mut shapes: Vec<Shape> = Vec::new();
    for (offset, node) in parentless.iter().rev().take(piece.continued.len()).enumerate() {
        let lacks_closer = piece.notes.flow.unclosed.contains(&(piece.base + offset));
        let is_flow = piece.continued[offset].is_flow;
        shapes.push(Shape { continues: true, is_flow, lacks_closer, ..finder.shape(*node, None) });
    }
    let mut open = parentless.last().copied().filter(|outermost| finder.may_go_on(*outermost));
    if piece.continued.is_empty() {
        shapes.extend(open.map(|root| finder.opening_shape(root, None)));
    }
    while let Some(parent) = open {
        let (key, last) = finder.last_child(parent);
        open = last.filter(|last| finder.may_go_on(*last));
        shapes.extend(open.map(|last| finder.opening_shape(last, key)));
    }
    shapes.into_iter().map(|shape| Part { shape, links: Links::default() }).collect()
}

struct Finder<'a> {
    text: &'a str,
    nodes: &'a Nodes,
    piece: &'a Piece,
    steering_keys: &'a [&'a str],
}

impl Finder<'_> {
    fn written(&self, node: usize) -> &str {
        &self.text[self.nodes.list[node].span()]
    }

    fn tag(&self, node: usize) -> Option<&str> {
        Some(&self.text[self.nodes.properties(node)?.tag.clone()?])
    }

    fn is_steering(&self, key: usize) -> bool {
        self.steering_keys.contains(&self.written(key).trim_matches(['"', '\'']))
    }

    /// A block collection has an empty span. A flow collection that is still open runs to the end of the segment.
    fn may_go_on(&self, node: usize) -> bool {
        let node = &self.nodes.list[node];
        let is_open_flow = self.piece.notes.flow.stays_open && node.span().end == self.text.len();
        node.is_collection() && (node.span().is_empty() || is_open_flow)
    }

    /// The key, if any, and the value of a collection's last child.
    fn last_child(&self, collection: usize) -> (Option<usize>, Option<usize>) {
        let (mut last_but_one, mut last) = (None, None);
        for child in self.nodes.children(Some(collection)) {
            last_but_one = last.replace(child);
        }
        let is_mapping = self.nodes.list[collection].kind == Kind::Mapping;
        (if is_mapping { last_but_one } else { None }, last)
    }

    fn opening_shape(&self, node: usize, key: Option<usize>) -> Shape {
        let shape = self.shape(node, key);
        let is_flow = !self.written(node).is_empty();
        let steers_parent = is_flow && shape.kind == Kind::Sequence && key.is_some_and(|key| self.is_steering(key));
        Shape { is_flow, steers_parent, ..shape }
    }

    fn shape(&self, node: usize, key: Option<usize>) -> Shape {
        let kind = self.nodes.list[node].kind;
        let (mut item_count, mut steering_hash) = (0, 0);
        let mut children = self.nodes.children(Some(node));
        while let Some(child) = children.next() {
            if kind == Kind::Sequence {
                item_count += 1;
            } else if let Some(value) = children.next()
                && self.is_steering(child)
            {
                steering_hash = FxBuildHasher.hash_one((steering_hash, self.written(child), self.steering(value)));
            }
        }
        Shape {
            node: node as u32,
            kind,
            continues: false,
            is_flow: false,
            steers_parent: false,
            lacks_closer: false,
            item_count,
            label_hash: FxBuildHasher.hash_one((key.map(|key| self.written(key)), self.tag(node), kind)),
            steering_hash,
        }
    }

    /// What counts of the value of a steering key. What a mapping holds does not.
    fn steering(&self, value: usize) -> (Kind, Option<&str>, &str) {
        let kind = self.nodes.list[value].kind;
        (kind, self.tag(value), if kind == Kind::Mapping && self.may_go_on(value) { "" } else { self.written(value) })
    }
}
