//! The compact form in which a segment's nodes are kept. A tree-sitter tree takes forty times the text.

use crate::Span;
use crate::placeholder::may_open;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Mapping,
    Sequence,
    Scalar(Style),
    Alias,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeData {
    pub kind: Kind,
    pub in_flow: bool,
    pub opaque: bool,
    pub has_properties: bool,
    pub is_key: bool,
    /// See [`crate::Node::word`].
    pub is_word: bool,
    pub start: u32,
    pub end: u32,
    pub parent: Option<std::num::NonZeroU32>,
    /// The index just past this node's descendants.
    pub after: u32,
}

impl NodeData {
    #[inline]
    pub(crate) fn span(&self) -> Span {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(crate) fn parent(&self) -> Option<usize> {
        self.parent.map(|number| number.get() as usize - 1)
    }

    #[inline]
    pub(crate) fn is_collection(&self) -> bool {
        matches!(self.kind, Kind::Mapping | Kind::Sequence)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Properties {
    pub node: usize,
    pub anchor: Option<Span>,
    pub tag: Option<Span>,
}

/// Nodes in the order of the text; a mapping's keys and values alternate. The nodes without a parent are a
/// document's root, or the parts of the collections that the segment continues, innermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Nodes {
    pub list: Vec<NodeData>,
    pub properties: Vec<Properties>,
}

impl Nodes {
    /// Parts without children, for collections of these kinds, outermost first.
    pub(crate) fn empty_parts(continued: impl DoubleEndedIterator<Item = Kind>) -> Self {
        let mut nodes = Self::default();
        for kind in continued.rev() {
            nodes.push(kind, 0..0, None);
        }
        nodes
    }

    pub(crate) fn push(&mut self, kind: Kind, span: Span, parent: Option<usize>) -> usize {
        let index = self.list.len();
        self.list.push(NodeData {
            kind,
            in_flow: false,
            opaque: false,
            has_properties: false,
            is_key: false,
            is_word: false,
            start: span.start as u32,
            end: span.end as u32,
            parent: parent.and_then(|parent| std::num::NonZeroU32::new(parent as u32 + 1)),
            after: index as u32 + 1,
        });
        index
    }

    /// Makes every node pushed since `index` its descendant.
    pub(crate) fn close(&mut self, index: usize) {
        self.list[index].after = self.list.len() as u32;
    }

    /// Notes which nodes are keys and which are words, since rules ask that of nearly every node.
    pub(crate) fn classify(&mut self, text: &str) {
        for index in 0..self.list.len() {
            let node = self.list[index];
            if node.kind == Kind::Mapping {
                let (mut child, mut is_key) = (index + 1, true);
                while child < node.after as usize {
                    self.list[child].is_key = is_key;
                    (child, is_key) = (self.list[child].after as usize, !is_key);
                }
            } else if node.kind == Kind::Scalar(Style::Plain) && !node.opaque && !node.has_properties {
                let written = text.as_bytes().get(node.span()).unwrap_or_default();
                self.list[index].is_word = !written.is_empty() && written.iter().all(is_in_words);
            }
        }
    }

    #[inline]
    pub(crate) fn properties(&self, index: usize) -> Option<&Properties> {
        self.list[index].has_properties.then(|| &self.properties[self.properties.partition_point(|p| p.node < index)])
    }

    /// The indices of a node's children, or with `None`, of the nodes that have no parent.
    pub(crate) fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> + use<'_> {
        let (first, end) = parent.map_or((0, self.list.len()), |index| (index + 1, self.list[index].after as usize));
        let within = move |index: usize| (index < end).then_some(index);
        std::iter::successors(within(first), move |index| within(self.list[*index].after as usize))
    }
}

#[inline]
fn is_in_words(byte: &u8) -> bool {
    const IS_IN_WORDS: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b' ');
        while byte <= b'~' {
            table[byte as usize] = !may_open(byte);
            byte += 1;
        }
        table
    };
    IS_IN_WORDS[usize::from(*byte)]
}
