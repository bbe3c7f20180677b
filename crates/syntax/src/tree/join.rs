//! Joins segments into one tree.
//!
//! The join goes through a document's segments in order, with a stack of the collections that are open. It does two
//! things:
//!
//! - It links the [parts](super::part) of each collection, so that [`crate::Node`] can pass from one to the next.
//! - It gives each segment its *surroundings*: a hash of all that other segments contribute to its meaning. Results
//!   for a segment can be cached for as long as its text and this hash stay the same.

use super::part::{Link, Links, Shape};
use super::segment::Segment;
use crate::nodes::Kind;
use crate::{MAX_INDEX, NodeId};

/// Links the parts and sets the place of each segment of some whole documents.
pub(crate) fn join(segments: &mut [Segment]) {
    let part_count = segments.iter().map(|segment| segment.parts.len()).sum();
    let mut joiner = Joiner {
        collections: Vec::with_capacity(part_count),
        memberships: Vec::with_capacity(part_count),
        open: Vec::new(),
        document_start: 0,
        flow_text_hash: 0,
        is_under_indented: false,
        segments,
    };
    for index in 0..joiner.segments.len() {
        joiner.add_segment(index);
    }
    joiner.hash_flow_collections();
    joiner.hash_ancestors();
}

/// Gives new segments the links and places of those that they replace, if a join would come to the same, and tells
/// whether it did. Most keystrokes are such, and so need no pass over their document.
pub(crate) fn copy_places(new: &mut [Segment], old: &[Segment]) -> bool {
    let fits = new.len() == old.len() && new.iter().zip(old).all(|(new, old)| joins_alike(new, old));
    if fits {
        for (new, old) in new.iter_mut().zip(old) {
            new.parts.clone_from(&old.parts);
            new.place = old.place;
        }
    }
    fits
}

fn joins_alike(new: &Segment, old: &Segment) -> bool {
    let has_same_shapes = new.parts.iter().map(|part| &part.shape).eq(old.parts.iter().map(|part| &part.shape));
    let has_flow = new.flow_text_hash.is_some() || old.flow_text_hash.is_some();
    has_same_shapes && !has_flow && new.base == old.base && new.state.starts_document() == old.state.starts_document()
}

/// What the join finds out about a segment.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    /// How many segments of its document come before it.
    pub index_in_document: usize,
    pub surroundings: u64,
    /// The flow collection that it begins in has had an under-indented line, and only the first is reported.
    pub follows_under_indented: bool,
}

/// Names a part: `segments[segment].parts[slot]`.
#[derive(Clone, Copy)]
struct PartId {
    segment: usize,
    slot: usize,
}

/// A whole collection, while its parts are being joined.
struct Collection {
    kind: Kind,
    /// An index into [`Joiner::collections`].
    parent: Option<usize>,
    first: PartId,
    last: PartId,
    item_count: u32,
    /// A hash of its label, its position in its parent and its steering entries.
    hash: u64,
    /// For a flow collection, a hash of the text of the segments after its first.
    later_text: Option<TextRange>,
}

/// The values of [`Joiner::flow_text_hash`] at two segments. Their difference is a hash of the text between.
struct TextRange {
    from: u64,
    to: u64,
}

struct Joiner<'a> {
    segments: &'a mut [Segment],
    /// A parent comes before its children.
    collections: Vec<Collection>,
    /// For every part, the indices of its segment and of its collection.
    memberships: Vec<(usize, usize)>,
    /// The open collection at each depth. A fault may have lost it.
    open: Vec<Option<usize>>,
    document_start: usize,
    /// The sum of the hashes of the segments so far that hold some of a long flow collection.
    flow_text_hash: u64,
    /// The long flow collection that is open has had an under-indented line.
    is_under_indented: bool,
}

impl Joiner<'_> {
    fn add_segment(&mut self, index: usize) {
        self.start_segment(index);
        let segment = &self.segments[index];
        let (base, part_count) = (segment.base, segment.parts.len());
        let continued_count = segment.parts.iter().take_while(|part| part.shape.continues).count();
        for slot in 0..continued_count {
            self.continue_collection(PartId { segment: index, slot }, base + slot);
        }
        // The segment has an entry of the outermost collection that it continues, which ends all inside that one.
        if continued_count > 0 {
            self.open.truncate(base + 1);
        } else if part_count > 0 {
            self.open.clear();
        }
        for slot in continued_count..part_count {
            let parent = self.open.last().copied().flatten();
            self.open_collection(PartId { segment: index, slot }, parent);
        }
    }

    fn start_segment(&mut self, index: usize) {
        let segment = &mut self.segments[index];
        if segment.state.starts_document() {
            self.document_start = index;
            self.open.clear();
        }
        let mut follows_under_indented = false;
        if let Some(text_hash) = segment.flow_text_hash {
            let flow = &segment.notes.flow;
            follows_under_indented = self.is_under_indented && flow.under_indented_fault.is_some();
            self.is_under_indented = flow.is_under_indented || (self.is_under_indented && !flow.opens);
            self.flow_text_hash = self.flow_text_hash.wrapping_add(text_hash);
        }
        segment.place = Place {
            index_in_document: index - self.document_start,
            surroundings: u64::from(follows_under_indented),
            follows_under_indented,
        };
    }

    /// Adds a part to the collection that is open at its depth.
    fn continue_collection(&mut self, part: PartId, depth: usize) {
        let Shape { kind, item_count, steering_hash, is_flow, lacks_closer, .. } = *self.shape(part);
        let open = self.open.get(depth).copied().flatten();
        let fits = |collection: &Collection| collection.kind == kind && collection.later_text.is_some() == is_flow;
        let Some(index) = open.filter(|index| fits(&self.collections[*index])) else {
            // A fault has lost the collection's start. The part stays without a parent.
            self.open.resize(depth, None);
            return self.open_collection(part, None);
        };
        let collection = &mut self.collections[index];
        let (first, previous, items_before) = (collection.first, collection.last, collection.item_count);
        collection.last = part;
        collection.item_count += item_count;
        if steering_hash != 0 {
            collection.hash = mix(collection.hash, steering_hash);
        }
        if let Some(later_text) = &mut collection.later_text {
            later_text.to = self.flow_text_hash;
            self.links(first).last = self.link(first, part);
            self.links(first).is_unclosed = lacks_closer;
        }

        *self.links(part) = Links { first: self.link(part, first), items_before, ..Links::default() };
        self.links(previous).next = Some(self.link(previous, part));
        self.memberships.push((part.segment, index));
        self.add_to_surroundings(part.segment, position(items_before));
    }

    /// Starts a collection with its first part, inside those that are open.
    fn open_collection(&mut self, part: PartId, parent: Option<usize>) {
        let Shape { kind, item_count, label_hash, steering_hash, is_flow, .. } = *self.shape(part);
        let position_in_parent = parent.map_or(0, |parent| position(self.collections[parent].item_count));
        let index = self.collections.len();
        self.collections.push(Collection {
            kind,
            parent,
            first: part,
            last: part,
            item_count,
            hash: mix(mix(label_hash, steering_hash), position_in_parent),
            later_text: is_flow.then_some(TextRange { from: self.flow_text_hash, to: self.flow_text_hash }),
        });
        *self.links(part) = Links { first: self.link(part, part), ..Links::default() };
        self.open.push(Some(index));
        self.memberships.push((part.segment, index));
    }

    /// The span and the text of a flow collection are read where it begins, so that segment depends on all of it.
    fn hash_flow_collections(&mut self) {
        for index in 0..self.collections.len() {
            let Collection { first, parent, later_text: Some(TextRange { from, to }), .. } = self.collections[index]
            else {
                continue;
            };
            let hash = mix(to.wrapping_sub(from), u64::from(self.links(first).is_unclosed));
            self.add_to_surroundings(first.segment, hash);
            if let Some(parent) = parent
                && self.shape(first).steers_parent
            {
                self.collections[parent].hash = mix(self.collections[parent].hash, hash);
            }
        }
    }

    /// Makes each segment depend on the collections that it has a part of, and on all their ancestors. This comes
    /// last because a steering key may stand below the entries that it steers.
    fn hash_ancestors(&mut self) {
        for index in 0..self.collections.len() {
            let parent_hash = self.collections[index].parent.map_or(0, |parent| self.collections[parent].hash);
            self.collections[index].hash = mix(parent_hash, self.collections[index].hash);
        }
        for (segment, collection) in std::mem::take(&mut self.memberships) {
            self.add_to_surroundings(segment, self.collections[collection].hash);
        }
    }

    fn add_to_surroundings(&mut self, segment: usize, hash: u64) {
        let place = &mut self.segments[segment].place;
        place.surroundings = mix(place.surroundings, hash);
    }

    fn shape(&self, part: PartId) -> &Shape {
        &self.segments[part.segment].parts[part.slot].shape
    }

    fn links(&mut self, part: PartId) -> &mut Links {
        &mut self.segments[part.segment].parts[part.slot].links
    }

    fn link(&self, from: PartId, to: PartId) -> Link {
        Link::between(from.segment, NodeId { segment: to.segment as u32, index: self.shape(to).node })
    }
}

/// A count of items as far as it matters to their meaning, which is only at the start of a sequence.
fn position(item_count: u32) -> u64 {
    u64::from(item_count).min(MAX_INDEX as u64 + 1)
}

/// Combines two hashes. Their order matters.
fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
