//! A parsed run of lines.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxBuildHasher;

use super::join::Place;
use super::part::{self, Part};
use crate::nodes::Nodes;
use crate::parse::parser::Parsed;
use crate::parse::repair;
use crate::parse::sketch;
use crate::scan::{Notes, Piece, State};
use crate::{Child, Fault, FaultKind, Node, Options, Source, Span, has_placeholder, shifted};

#[derive(Clone)]
pub(crate) struct Segment {
    pub id: u64,
    pub text: Box<str>,
    /// The scan's state at the segment's start, from which it can begin again.
    pub state: State,
    /// How far from its start the scan read to decide on it.
    pub reach: usize,
    /// A hash of what the scan made of the text, which can depend on the lines after it.
    pub scan_hash: u64,
    /// A hash of the text, if it holds some of a long flow collection.
    pub flow_text_hash: Option<u64>,
    /// The depth of the outermost collection that it continues.
    pub base: usize,
    pub nodes: Nodes,
    pub parts: Box<[Part]>,
    pub notes: Notes,
    pub sketched: bool,
    pub has_watchword: bool,
    pub is_noteworthy: bool,
    /// Its offset in the whole text.
    pub start: usize,
    pub place: Place,
}

impl Segment {
    /// `last_parse` is a tree to start from, and becomes this segment's.
    pub(crate) fn new(
        text: Box<str>,
        state: State,
        mut piece: Piece,
        options: Options,
        last_parse: &mut Option<Parsed>,
    ) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let scan_hash = if options.sketch { 0 } else { piece.digest() };
        let refused = piece.notes.refusal.is_some();
        let sketch = (options.sketch && !refused).then(|| sketch::sketch(&text, &piece)).flatten();
        let sketched = sketch.is_some();
        let mut nodes = match sketch {
            Some(nodes) => nodes,
            None if refused => Nodes::empty_parts(piece.continued.iter().map(|level| level.kind)),
            None => repair::parse_piece(&text, &mut piece, last_parse),
        };
        nodes.classify(&text);
        if !sketched {
            nodes.list.shrink_to_fit();
        }
        let (notes, has_watchword) = (&piece.notes, options.watchwords.iter().any(|word| text.contains(word)));
        let has_long_flow = piece.statements.iter().any(|statement| statement.flow.is_some());
        Self {
            is_noteworthy: has_watchword || notes.templated || notes.refusal.is_some() || !notes.directives.is_empty(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            parts: part::parts(&text, &nodes, &piece, options.steering_keys),
            flow_text_hash: has_long_flow.then(|| FxBuildHasher.hash_one(&text)),
            text,
            state,
            reach: piece.reach,
            scan_hash,
            base: piece.base,
            nodes,
            notes: piece.notes,
            sketched,
            has_watchword,
            start: 0,
            place: Place::default(),
        }
    }

    /// Whether a new scan has come to the same as the one that this segment was parsed from.
    pub(crate) fn matches_scan(&self, text: &str, piece: &Piece) -> bool {
        self.scan_hash == piece.digest() && *self.text == *text
    }

    /// Its faults, with offsets from its own start. Those of a flow collection can depend on the other segments.
    fn faults(&self) -> impl Iterator<Item = Fault> {
        let repeated = if self.place.follows_under_indented { self.notes.flow.under_indented_fault } else { None };
        let own = self.notes.faults.iter().enumerate().filter(move |(index, _)| Some(*index) != repeated);
        // Only a segment that ends inside a flow collection can hold a bracket that a later one finds unclosed.
        let parts = if self.notes.flow.stays_open { &*self.parts } else { &[] };
        let unclosed = parts.iter().filter(|part| part.links.is_unclosed).map(|part| {
            let start = self.nodes.list[part.shape.node as usize].span().start;
            let line = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
            let span = start..start + line.len();
            Fault { span, problem: FaultKind::UnclosedBracket, near_placeholder: has_placeholder(line) }
        });
        own.map(|(_, fault)| fault.clone()).chain(unclosed)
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
    pub(crate) fn data(self) -> &'a Segment {
        &self.source.segments[self.index]
    }

    /// Stays the same until an edit touches the segment.
    pub fn id(self) -> u64 {
        self.data().id
    }

    /// Changes with the keys, tags, indices and [steering keys](Options::steering_keys) of the collections that
    /// reach into the segment from outside, and with the text of a flow collection that begins in it.
    pub fn surroundings(self) -> u64 {
        self.data().place.surroundings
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

    /// Whether its document is a JSON object that follows another with no `---` between them, in a text that begins
    /// with the first. That is no YAML, but it has no [fault](Self::faults) because kubectl reads it.
    pub fn continues_json_stream(self) -> bool {
        self.data().notes.continues_json_stream
    }

    /// Whether its nodes come from the line scan alone; see [`Source::confirm`].
    pub fn is_sketch(self) -> bool {
        self.data().sketched
    }

    pub fn index(self) -> usize {
        self.index
    }

    /// Whether a placeholder stands where structure would.
    pub fn is_templated(self) -> bool {
        self.data().notes.templated
    }

    pub fn faults(self) -> impl Iterator<Item = Fault> + use<'a> {
        let data = self.data();
        data.faults().map(|fault| Fault { span: shifted(&fault.span, data.start), ..fault })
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
        let parts = self.data().parts.iter().rev().filter(|part| part.shape.continues);
        parts.map(move |part| {
            let part = Node::new(self.source, self.index, part.shape.node as usize);
            (part.whole(), part.children_here())
        })
    }

    /// Its scalars and aliases, in order.
    pub fn leaves(self) -> impl DoubleEndedIterator<Item = Node<'a>> + use<'a> {
        let leaves = self.data().nodes.list.iter().enumerate().filter(|(_, node)| !node.is_collection());
        leaves.map(move |(index, _)| Node::new(self.source, self.index, index))
    }
}
