//! Which segments a collection runs through, found without walking its children.

use std::iter::successors;

use yamlens_syntax::{Kind, Node, SegmentView, Source};

use crate::Span;

/// The indices of the segments that hold a part of a node. Around a fault there may be a few too many.
pub(crate) fn segments_of(node: Node<'_>, source: &Source) -> Span {
    let first = segment_of(node, source);
    if !may_go_on(node, source.segment(first)) {
        return first..first + 1;
    }
    let count = source.segments().len();
    let is_inside = |index: usize| index < count && begins_inside(source.segment(index), node);
    // Most collections are short, so the search doubles its stride before it halves it.
    let (mut inside, mut stride) = (first, 1);
    while is_inside(inside + stride) {
        inside += stride;
        stride *= 2;
    }
    while stride > 1 {
        stride /= 2;
        if is_inside(inside + stride) {
            inside += stride;
        }
    }
    first..inside + 1
}

/// The index of the segment in which a node begins.
pub(crate) fn segment_of(node: Node<'_>, source: &Source) -> usize {
    let index = source.segment_at(node.span().start).unwrap_or(0);
    let segment = source.segment(index);
    // An empty value, or a collection whose children all come later, may stand at the very end of its segment.
    let began_earlier = node.span() == (segment.span().start..segment.span().start)
        && match node.kind() {
            Kind::Mapping | Kind::Sequence => segment.continued().any(|(collection, _)| collection == node),
            _ => segment.leaves().next() != Some(node),
        };
    if began_earlier { index.saturating_sub(1) } else { index }
}

/// Whether a collection is still open at the end of the segment where it begins, so that the next can add to it.
pub(crate) fn may_go_on(node: Node<'_>, segment: SegmentView<'_>) -> bool {
    let is_block_collection = matches!(node.kind(), Kind::Mapping | Kind::Sequence) && node.span().is_empty();
    let holds_last_leaf = |leaf: Node<'_>| {
        let innermost_first = successors(Some(leaf), |inner| inner.parent());
        leaf.id() < node.id() || innermost_first.take_while(|outer| outer.id() >= node.id()).any(|outer| outer == node)
    };
    is_block_collection && (node.spans_segments() || segment.leaves().next_back().is_none_or(holds_last_leaf))
}

/// A segment that has no nodes, or whose nodes a fault has cut off, counts as inside.
fn begins_inside(segment: SegmentView<'_>, collection: Node<'_>) -> bool {
    if segment.starts_document() {
        return false;
    }
    let Some(leaf) = segment.leaves().next() else { return true };
    let mut outermost = leaf;
    while let Some(parent) = outermost.parent() {
        if parent == collection {
            return true;
        }
        outermost = parent;
    }
    !outermost.is_root()
}
