//! Which segments a collection runs through, found without walking its children.

use yamlens_syntax::{Node, SegmentView, Source};

use crate::Span;

/// The indices of the segments that hold a part of a node. Around a fault there may be a few too many.
pub fn segments_of(node: Node<'_>, source: &Source) -> Span {
    let first = node.segment_index();
    if !node.may_go_on() {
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
