//! Joins the parts of collections that span several segments.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::segment::Segment;
use crate::tree::{Kind, Nodes};
use crate::{MAX_INDEX, NodeId};

/// A part of a collection that reaches into an earlier segment, or may reach into a later one.
#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub node: u32,
    pub continues: bool,
    kind: Kind,
    children: u32,
    /// A hash of the key and the tag that the collection stands under.
    step: u64,
    /// A hash of this part's entries that have a steering key.
    steering: u64,
    /// These three are set when the segments are joined.
    pub first: Link,
    pub next: Option<Link>,
    pub children_before: u32,
}

/// The way from one part to another. Being relative, it outlasts edits to other documents.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    segments: i32,
    node: u32,
}

impl Link {
    fn between(from: usize, to: NodeId) -> Self {
        Self { segments: to.segment as i32 - from as i32, node: to.index }
    }

    pub(crate) fn followed_from(self, from: NodeId) -> NodeId {
        NodeId { segment: from.segment.wrapping_add_signed(self.segments), index: self.node }
    }
}

/// A segment's joints: the parts that it continues, outermost first, then the collections that it leaves open.
pub(crate) fn joints(text: &str, nodes: &Nodes, continued: usize, steering_keys: &[&str]) -> Box<[Joint]> {
    let source = |index: usize| &text[nodes.list[index].span()];
    let joint = |index: usize, continues: bool, key: Option<usize>| {
        let kind = nodes.list[index].kind;
        let mut steering = 0_u64;
        let mut children = nodes.children(Some(index));
        let mut count = 0;
        while let Some(child) = children.next() {
            count += 1;
            if kind == Kind::Mapping
                && let Some(value) = children.next()
                && steering_keys.contains(&source(child).trim_matches(['"', '\'']))
            {
                let tag = nodes.properties(value).and_then(|properties| properties.tag.clone()).map(|tag| &text[tag]);
                let entry = (source(child), source(value), nodes.list[value].kind, tag, steering);
                steering = FxBuildHasher.hash_one(entry);
            }
        }
        let tag = nodes.properties(index).and_then(|properties| properties.tag.clone()).map(|tag| &text[tag]);
        let step = FxBuildHasher.hash_one((key.map(source), tag, kind));
        let first = Link::default();
        Joint {
            node: index as u32,
            continues,
            kind,
            children: count,
            step,
            steering,
            first,
            next: None,
            children_before: 0,
        }
    };
    let tops: Vec<usize> = nodes.children(None).collect();
    let mut joints: Vec<Joint> = tops.iter().rev().take(continued).map(|part| joint(*part, true, None)).collect();
    let is_block = |index: usize| nodes.list[index].is_collection() && nodes.list[index].span().is_empty();
    let mut open = tops.last().copied().filter(|top| is_block(*top));
    if continued == 0 {
        joints.extend(open.map(|root| joint(root, false, None)));
    }
    while let Some(parent) = open {
        let (key, last) = nodes.children(Some(parent)).fold((None, None), |(_, last), child| (last, Some(child)));
        open = last.filter(|last| is_block(*last));
        joints.extend(open.map(|last| joint(last, false, key.filter(|_| nodes.list[parent].kind == Kind::Mapping))));
    }
    joints.into()
}

/// A whole collection, while its parts are being joined.
struct Collection {
    kind: Kind,
    parent: Option<usize>,
    first: NodeId,
    /// The segment and the joint of its latest part.
    last: (usize, usize),
    children: u32,
    hash: u64,
}

fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Gives new segments the places of those that they replace, if a join would come to the same. Most keystrokes are
/// such, and so need no pass over their document.
pub(crate) fn take_places(new: &mut [Segment], old: &[Segment]) -> bool {
    let shape = |joint: &Joint| (joint.node, joint.continues, joint.kind, joint.children, joint.step, joint.steering);
    let alike = |(new, old): (&Segment, &Segment)| {
        (new.base, new.state.starts_document()) == (old.base, old.state.starts_document())
            && new.joints.iter().map(shape).eq(old.joints.iter().map(shape))
    };
    let fits = new.len() == old.len() && new.iter().zip(old).all(alike);
    if fits {
        for (new, old) in new.iter_mut().zip(old) {
            (new.joints, new.ordinal, new.surroundings) = (old.joints.clone(), old.ordinal, old.surroundings);
        }
    }
    fits
}

/// Sets the place in the tree of each segment of some whole documents.
pub(crate) fn join(segments: &mut [Segment]) {
    let mut collections: Vec<Collection> =
        Vec::with_capacity(segments.iter().map(|segment| segment.joints.len()).sum());
    // The segment and the collection of every joint. After a fault, the innermost may not lead to the others.
    let mut parts: Vec<(usize, usize)> = Vec::with_capacity(collections.capacity());
    let mut open: Vec<Option<usize>> = Vec::new();
    let mut document = 0;
    for at in 0..segments.len() {
        let (before, rest) = segments.split_at_mut(at);
        let segment = &mut rest[0];
        if segment.state.starts_document() {
            document = at;
            open.clear();
        }
        (segment.ordinal, segment.surroundings) = (at - document, 0);
        let (mut continued, mut opened) = (false, false);
        for (slot, joint) in segment.joints.iter_mut().enumerate() {
            let id = NodeId { segment: at as u32, index: joint.node };
            let depth = segment.base + slot;
            (joint.first, joint.next, joint.children_before) = (Link::between(at, id), None, 0);
            let earlier = open.get(depth).copied().flatten().filter(|_| joint.continues);
            let index = match earlier.filter(|index| collections[*index].kind == joint.kind) {
                Some(index) => {
                    let whole = &mut collections[index];
                    before[whole.last.0].joints[whole.last.1].next = Some(Link::between(whole.last.0, id));
                    (joint.first, joint.children_before) = (Link::between(at, whole.first), whole.children);
                    whole.last = (at, slot);
                    whole.children += joint.children;
                    if joint.steering != 0 {
                        whole.hash = mix(whole.hash, joint.steering);
                    }
                    index
                }
                None => {
                    // A part that finds nothing to continue comes after a fault. It stays without a parent.
                    if !joint.continues && !opened && slot > 0 {
                        open.truncate(segment.base + 1);
                    } else {
                        open.resize(if joint.continues || slot == 0 { depth } else { open.len() }, None);
                    }
                    let parent = open.last().copied().flatten().filter(|_| !joint.continues);
                    let position =
                        parent.map_or(0, |parent| collections[parent].position(collections[parent].children));
                    let hash = mix(mix(joint.step, joint.steering), position);
                    collections.push(Collection {
                        kind: joint.kind,
                        parent,
                        first: id,
                        last: (at, slot),
                        children: joint.children,
                        hash,
                    });
                    open.push(Some(collections.len() - 1));
                    collections.len() - 1
                }
            };
            parts.push((at, index));
            if joint.continues {
                continued = true;
                segment.surroundings = mix(segment.surroundings, collections[index].position(joint.children_before));
            } else {
                opened = true;
            }
        }
        if continued && !opened {
            open.truncate(segment.base + 1);
        }
    }
    for index in 0..collections.len() {
        let outer = collections[index].parent.map_or(0, |parent| collections[parent].hash);
        collections[index].hash = mix(outer, collections[index].hash);
    }
    for (at, index) in parts {
        segments[at].surroundings = mix(segments[at].surroundings, collections[index].hash);
    }
}

impl Collection {
    /// A count of children as far as it matters to their meaning, which is only in a sequence.
    fn position(&self, children: u32) -> u64 {
        if self.kind == Kind::Sequence { u64::from(children).min(MAX_INDEX as u64 + 1) } else { 0 }
    }
}
