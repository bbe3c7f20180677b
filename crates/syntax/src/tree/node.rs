//! Moves about the tree without regard to where it was cut.

use std::borrow::Cow;
use std::fmt;

use super::part::Links;
use super::segment::Segment;
use crate::Style;
use crate::nodes::{Kind, NodeData, Properties};
use crate::{MAX_INDEX, Source, Span, scalar, shifted};

/// Names a node until the next edit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    pub(crate) segment: u32,
    pub(crate) index: u32,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    source: &'a Source,
    id: NodeId,
}

/// An entry of a mapping, or an item of a sequence, which has no key.
#[derive(Clone, Copy, Debug)]
pub struct Child<'a> {
    pub key: Option<Node<'a>>,
    pub value: Node<'a>,
    /// An item's position, up to [`MAX_INDEX`]. For an entry it is 0.
    pub index: usize,
}

impl<'a> Node<'a> {
    #[inline]
    pub(crate) fn new(source: &'a Source, segment: usize, index: usize) -> Self {
        Self { source, id: NodeId { segment: segment as u32, index: index as u32 } }
    }

    #[inline]
    fn segment(self) -> &'a Segment {
        &self.source.segments[self.id.segment as usize]
    }

    #[inline]
    fn data(self) -> &'a NodeData {
        &self.segment().nodes.list[self.id.index as usize]
    }

    #[inline]
    fn properties(self) -> Option<&'a Properties> {
        self.segment().nodes.properties(self.id.index as usize)
    }

    /// Its links, if it is a part of a collection that may span segments.
    #[inline]
    fn links(self) -> Option<&'a Links> {
        self.segment().parts.iter().find(|part| part.shape.node == self.id.index).map(|part| &part.links)
    }

    /// The last part of a flow collection that goes on in a later segment.
    #[inline]
    fn last_flow_part(self) -> Option<Self> {
        let data = self.data();
        if !data.is_collection() || data.span().is_empty() || data.span().end < self.segment().text.len() {
            return None;
        }
        let links = self.links().filter(|links| links.next.is_some())?;
        Some(self.source.node(links.last.followed_from(self.id)))
    }

    #[inline]
    fn sibling(self, index: usize) -> Self {
        Self::new(self.source, self.id.segment as usize, index)
    }

    /// The collection that this is a part of. Only first parts are handed out.
    #[inline]
    pub(crate) fn whole(self) -> Self {
        self.links().map_or(self, |links| self.source.node(links.first.followed_from(self.id)))
    }

    #[inline]
    pub fn id(self) -> NodeId {
        self.id
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    /// The text of a scalar, alias or flow collection, without anchor and tag. For a block collection, its start.
    #[inline]
    pub fn span(self) -> Span {
        let last = self.last_flow_part().unwrap_or(self);
        self.segment().start + self.data().span().start..last.segment().start + last.data().span().end
    }

    pub fn span_with_tag(self) -> Span {
        self.tag_span().map_or(self.span().start, |tag| tag.start)..self.span().end
    }

    /// The text of [`Self::span`]. For a flow collection that [spans segments](Self::spans_segments), the first call
    /// after an edit copies the source's text.
    #[inline]
    pub fn written(self) -> &'a str {
        match self.last_flow_part() {
            Some(_) => &self.source.whole_text()[self.span()],
            None => &self.segment().text[self.data().span()],
        }
    }

    /// The text of a bare scalar that is just what it looks like, as most are: one line of printable ASCII, with no
    /// tag, no anchor, and no character that could open a placeholder.
    #[inline]
    pub fn word(self) -> Option<&'a str> {
        let data = self.data();
        data.is_word.then(|| &self.segment().text[data.span()])
    }

    /// Whether a line break follows it at once.
    #[inline]
    pub fn ends_line(self) -> bool {
        let last = self.last_flow_part().unwrap_or(self);
        matches!(last.segment().text.as_bytes().get(last.data().span().end), Some(b'\n' | b'\r'))
    }

    /// Whether it is the key of an entry.
    #[inline]
    pub fn is_key(self) -> bool {
        self.data().is_key
    }

    /// A scalar's content, without quotes, escapes and folding.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        self.word().map_or_else(|| self.decoded(), Cow::Borrowed)
    }

    fn decoded(self) -> Cow<'a, str> {
        match self.kind() {
            Kind::Scalar(style) => scalar::decode(self.written(), style, || self.block_indent()),
            _ => Cow::Borrowed(self.written()),
        }
    }

    /// [`text`](Self::text) as a parser has it, which differs for a block scalar. A parser knows nothing of templates, so
    /// a first line that starts with `{{` sets the indentation too, and it counts the line breaks that follow.
    pub fn loaded_text(self) -> Cow<'a, str> {
        let Kind::Scalar(style @ (Style::Literal | Style::Folded)) = self.kind() else { return self.text() };
        let mut lines = self.written().lines();
        let header = lines.next().and_then(|line| line.split('#').next()).unwrap_or_default();
        let Some(first) = lines.find(|line| !line.trim().is_empty()) else { return self.text() };
        let opens_with_action = first.trim_start().starts_with("{{") && !header.contains(|c: char| c.is_ascii_digit());
        let indent = if opens_with_action { first.len() - first.trim_start().len() } else { self.block_indent() };
        let text = scalar::decode(self.written(), style, || indent);

        let after = &self.segment().text[self.data().span().end..];
        let line_breaks = after[..after.len() - after.trim_start().len()].matches('\n').count();
        let kept = if header.contains('+') { line_breaks } else { line_breaks.min(1) };
        match text.strip_suffix('\n') {
            Some(body) if kept != 1 => Cow::Owned(body.to_owned() + &"\n".repeat(kept)),
            _ => text,
        }
    }

    /// How many spaces of each line of a block scalar are indentation.
    pub fn block_indent(self) -> usize {
        scalar::block_indent(self.written(), || self.parent().map(Self::column))
    }

    /// The bytes between the start of the line and the node.
    pub fn column(self) -> usize {
        let before = &self.segment().text[..self.data().start as usize];
        let line = &before[memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |at| at + 1)..];
        line.trim_start_matches('\u{feff}').len()
    }

    /// Whether a placeholder or a fault hides what this scalar or alias is.
    #[inline]
    pub fn is_opaque(self) -> bool {
        self.data().opaque
    }

    /// Whether a `#` follows with no space between, as it may after a closing quote.
    pub fn touches_comment(self) -> bool {
        let last = self.last_flow_part().unwrap_or(self);
        last.segment().text[last.data().span().end..].starts_with('#')
    }

    /// Whether it stands between brackets.
    #[inline]
    pub fn in_flow(self) -> bool {
        self.data().in_flow
    }

    /// The tag, with YAML's own in their short form: `!!int`.
    #[inline]
    pub fn tag(self) -> Option<Cow<'a, str>> {
        let written = &self.segment().text[self.properties()?.tag.clone()?];
        let standard = written.strip_prefix("!<tag:yaml.org,2002:").and_then(|name| name.strip_suffix('>'));
        Some(standard.map_or(Cow::Borrowed(written), |name| Cow::Owned(format!("!!{name}"))))
    }

    #[inline]
    pub fn tag_span(self) -> Option<Span> {
        self.properties()?.tag.as_ref().map(|tag| shifted(tag, self.segment().start))
    }

    pub fn anchor(self) -> Option<&'a str> {
        self.segment().text[self.properties()?.anchor.clone()?].strip_prefix('&')
    }

    /// What an alias stands for; any other node stands for itself. `None` if no anchor of that name comes before.
    #[inline]
    pub fn resolved(self) -> Option<Self> {
        if self.kind() != Kind::Alias {
            return Some(self);
        }
        let anchored = self.source.anchored(self.written().strip_prefix('*')?);
        let target = self.source.node(*anchored[..anchored.partition_point(|id| *id < self.id)].last()?);
        (target.id.segment as usize >= self.source.document_start(self.id.segment as usize)).then_some(target)
    }

    /// Whether it is its document's root. A node without a parent may also have lost its place to a fault.
    #[inline]
    pub fn is_root(self) -> bool {
        self.id.index == 0 && self.segment().state.starts_document()
    }

    /// Whether a collection goes on in a later segment.
    #[inline]
    pub fn spans_segments(self) -> bool {
        self.links().is_some_and(|links| links.next.is_some())
    }

    /// Whether a collection is still open at the end of the segment where it begins, so that the next can add to it.
    #[inline]
    pub fn may_go_on(self) -> bool {
        self.links().is_some()
    }

    /// The index of the segment in which it begins.
    #[inline]
    pub fn segment_index(self) -> usize {
        self.id.segment as usize
    }

    #[inline]
    pub fn parent(self) -> Option<Self> {
        Some(self.sibling(self.data().parent()?).whole())
    }

    /// This node, and then each collection around it, up to the document's root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// The entry or item of the parent that this node is the key or the value of.
    pub fn as_child(self) -> Option<Child<'a>> {
        let parent = self.sibling(self.data().parent()?);
        if parent.kind() == Kind::Sequence {
            let is_this_or_later = |item: &Child<'_>| item.value == self || item.index == MAX_INDEX;
            return parent.children_here().find(is_this_or_later).map(|item| Child { value: self, ..item });
        }
        let (key, value) = if self.is_key() {
            (self, Some(self.data().after).filter(|next| *next < parent.data().after)? as usize)
        } else {
            (self.previous_sibling()?, self.id.index as usize)
        };
        Some(Child { key: Some(key), value: self.sibling(value), index: 0 })
    }

    /// The node just before this one is its previous sibling, or lies within that.
    fn previous_sibling(self) -> Option<Self> {
        let outwards = |node: &Self| node.data().parent().map(|parent| self.sibling(parent));
        let before = self.sibling((self.id.index as usize).checked_sub(1)?);
        std::iter::successors(Some(before), outwards).find(|node| node.data().parent == self.data().parent)
    }

    /// All of a collection's children.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Child<'a>> + use<'a> {
        Children::of(self, true)
    }

    /// Those of a collection's children that stand in the segment where it begins.
    #[inline]
    pub fn children_here(self) -> impl Iterator<Item = Child<'a>> + use<'a> {
        Children::of(self, false)
    }

    /// The value of a mapping's first entry with this key. Merge keys are not followed.
    pub fn get(self, name: &str) -> Option<Self> {
        self.get_within(usize::MAX, name)
    }

    /// Like [`Self::get`], among the first `count` entries.
    pub fn get_within(self, count: usize, name: &str) -> Option<Self> {
        let is_named = |key: Node<'_>| match key.written() {
            quoted if quoted.starts_with(['"', '\'']) => quoted.trim_matches(['"', '\'']) == name,
            bare => bare == name,
        };
        let mapping = Some(self).filter(|node| node.kind() == Kind::Mapping)?;
        mapping.children().take(count).find(|child| child.key.is_some_and(is_named)).map(|child| child.value)
    }

    /// The content of the scalar under this key, unless a placeholder hides it.
    pub fn get_text(self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name).filter(|value| matches!(value.kind(), Kind::Scalar(_)) && !value.is_opaque()).map(Self::text)
    }
}

/// Rules walk children more than they do anything else, and a chain of adapters is several times slower than this.
struct Children<'a> {
    part: Node<'a>,
    /// The nodes of the part's segment, up to the end of the part.
    nodes: &'a [NodeData],
    next_node: usize,
    is_mapping: bool,
    next_item: usize,
    follows_parts: bool,
}

impl<'a> Children<'a> {
    #[inline]
    fn of(part: Node<'a>, follows_parts: bool) -> Self {
        let data = part.data();
        let items_before = || part.links().map_or(0, |links| links.items_before as usize);
        Self {
            part,
            nodes: &part.segment().nodes.list[..data.after as usize],
            next_node: part.id.index as usize + 1,
            is_mapping: data.kind == Kind::Mapping,
            next_item: if data.kind == Kind::Sequence { items_before() } else { 0 },
            follows_parts,
        }
    }

    #[inline]
    fn take_node(&mut self) -> Option<Node<'a>> {
        let index = self.next_node;
        self.next_node = self.nodes.get(index)?.after as usize;
        Some(self.part.sibling(index))
    }
}

impl<'a> Iterator for Children<'a> {
    type Item = Child<'a>;

    #[inline]
    fn next(&mut self) -> Option<Child<'a>> {
        loop {
            let key = if self.is_mapping { self.take_node() } else { None };
            if let Some(value) = self.take_node() {
                let index = self.next_item.min(MAX_INDEX);
                self.next_item += usize::from(!self.is_mapping);
                return Some(Child { key, value, index });
            }
            let next_part = self.follows_parts.then(|| self.part.links()?.next)??;
            *self = Self::of(self.part.source.node(next_part.followed_from(self.part.id)), true);
        }
    }
}

impl PartialEq for Node<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {:?}", self.kind(), self.span())
    }
}
