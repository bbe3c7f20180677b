//! Where anchors are written.

use crate::{Node, SegmentView, Span};

impl<'a> SegmentView<'a> {
    /// The nodes that get an anchor in this segment, in order, each with the span of the name after the `&`.
    pub fn anchors(self) -> impl Iterator<Item = (Node<'a>, Span)> + use<'a> {
        let segment = &self.source.segments[self.index];
        segment.nodes.properties.iter().filter_map(move |properties| {
            let node = Node::new(self.source, self.index, properties.node);
            let written = properties.anchor.as_ref()?;
            node.anchor()?;
            Some((node, segment.start + written.start + "&".len()..segment.start + written.end))
        })
    }
}
