//! A parsed run of lines.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::join::{self, Joint};
use crate::parser::Parsed;
use crate::scan::{Notes, Piece, State};
use crate::tree::Nodes;
use crate::{Child, Fault, Node, Options, Source, Span, repair, shifted, sketch};

pub(crate) struct Segment {
    pub id: u64,
    pub text: Box<str>,
    /// The scan's state at the segment's start, from which it can begin again.
    pub state: State,
    pub reach: usize,
    /// A hash of what the scan made of the text, which can depend on the lines after it.
    scan: u64,
    pub base: usize,
    pub nodes: Nodes,
    pub joints: Box<[Joint]>,
    pub notes: Notes,
    pub sketched: bool,
    has_watchword: bool,
    pub is_noteworthy: bool,
    /// These three are set when the segments are joined.
    pub start: usize,
    /// How many segments of its document come before it.
    pub ordinal: usize,
    pub surroundings: u64,
}

impl Segment {
    pub(crate) fn new(text: &str, state: State, mut piece: Piece, options: Options, kept: &mut Option<Parsed>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let scan = if options.sketch { 0 } else { piece.digest() };
        let refused = piece.notes.refusal.is_some();
        let sketch = (options.sketch && !refused).then(|| sketch::sketch(text, &piece)).flatten();
        let sketched = sketch.is_some();
        let mut nodes = match sketch {
            Some(nodes) => nodes,
            None if refused => Nodes::empty_parts(&piece.continued),
            None => repair::parse_piece(text, &mut piece, kept),
        };
        if !sketched {
            nodes.list.shrink_to_fit();
        }
        let (notes, has_watchword) = (&piece.notes, text.contains(options.watchword));
        Self {
            is_noteworthy: has_watchword || notes.templated || notes.refusal.is_some() || !notes.directives.is_empty(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            joints: join::joints(text, &nodes, piece.continued.len(), options.steering_keys),
            text: text.into(),
            state,
            reach: piece.reach,
            scan,
            base: piece.base,
            nodes,
            notes: piece.notes,
            sketched,
            has_watchword,
            start: 0,
            ordinal: 0,
            surroundings: 0,
        }
    }

    pub(crate) fn came_from(&self, text: &str, piece: &Piece) -> bool {
        *self.text == *text && self.scan == piece.digest()
    }

    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// A segment of a [`Source`]: the unit that is parsed, and that is worth caching results for.
#[derive(Clone, Copy)]
pub struct SegmentView<'a> {
    pub(crate) source: &'a Source,
    pub(crate) index: usize,
}

impl<'a> SegmentView<'a> {
    fn data(self) -> &'a Segment {
        &self.source.segments[self.index]
    }

    /// Stays the same until an edit touches the segment.
    pub fn id(self) -> u64 {
        self.data().id
    }

    /// Changes with the keys, tags, indices and [steering keys](Options::steering_keys) of the collections that
    /// reach into the segment from outside.
    pub fn surroundings(self) -> u64 {
        self.data().surroundings
    }

    pub fn span(self) -> Span {
        self.data().start..self.data().end()
    }

    pub fn text(self) -> &'a str {
        &self.data().text
    }

    pub fn starts_document(self) -> bool {
        self.data().state.starts_document()
    }

    /// Whether its nodes come from the line scan alone; see [`Source::confirm`].
    pub fn is_sketch(self) -> bool {
        self.data().sketched
    }

    pub fn has_watchword(self) -> bool {
        self.data().has_watchword
    }

    /// Whether a placeholder stands where structure would.
    pub fn is_templated(self) -> bool {
        self.data().notes.templated
    }

    pub fn faults(self) -> impl Iterator<Item = Fault> + use<'a> {
        let data = self.data();
        data.notes.faults.iter().map(|fault| Fault { span: shifted(&fault.span, data.start), ..*fault })
    }

    /// Its `%` directives, and the comments that may speak to yamlens or yaml-language-server.
    pub fn directives(self) -> impl Iterator<Item = (Span, &'a str)> + use<'a> {
        let data = self.data();
        data.notes.directives.iter().map(|span| (shifted(span, data.start), &data.text[span.clone()]))
    }

    /// The document's root, if it begins in this segment.
    pub fn root(self) -> Option<Node<'a>> {
        (self.starts_document() && !self.data().nodes.list.is_empty()).then(|| Node::new(self.source, self.index, 0))
    }

    /// The collections that began earlier, each with its children that stand in this segment.
    pub fn continued(self) -> impl Iterator<Item = (Node<'a>, impl Iterator<Item = Child<'a>>)> + use<'a> {
        let parts = self.data().joints.iter().rev().filter(|joint| joint.continues);
        parts.map(move |joint| {
            let part = Node::new(self.source, self.index, joint.node as usize);
            (part.whole(), part.children_here())
        })
    }

    /// Its scalars and aliases, in order.
    pub fn leaves(self) -> impl DoubleEndedIterator<Item = Node<'a>> + use<'a> {
        let leaves = self.data().nodes.list.iter().enumerate().filter(|(_, node)| !node.is_collection());
        leaves.map(move |(index, _)| Node::new(self.source, self.index, index))
    }
}
