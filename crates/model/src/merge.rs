//! Merge keys: which entries a mapping ends up with when `<<` brings in those of others.

use rustc_hash::FxHashSet;
use yamlens_readers::MergeOrder;
use yamlens_syntax::{Kind, MAX_DEPTH, Node, NodeId};

pub fn is_merge_key(key: Node<'_>) -> bool {
    key.written() == "<<"
}

/// An entry that a mapping has of its own, or gets from another.
#[derive(Clone, Copy)]
pub struct MergedEntry<'a> {
    pub key: Node<'a>,
    pub value: Node<'a>,
    /// An alias stands between the mapping and this entry.
    pub is_aliased: bool,
}

/// A mapping's entries, the strongest first: of several with one key, the first is the one that counts.
pub fn entries(mapping: Node<'_>, order: MergeOrder) -> Vec<MergedEntry<'_>> {
    let mut merger = Merger { order, entries: Vec::new(), merged: FxHashSet::default() };
    merger.add_mapping(mapping, false, 0);
    merger.entries
}

/// Like [`entries`], but without those that are merged in.
pub fn own_entries(mapping: Node<'_>) -> Vec<MergedEntry<'_>> {
    let written = last_first(mapping).into_iter().filter(|(key, _)| !is_merge_key(*key));
    written.map(|(key, value)| MergedEntry { key, value, is_aliased: false }).collect()
}

/// A key that is written twice has its later value.
fn last_first(mapping: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let mut written: Vec<_> = mapping.children().filter_map(|child| Some((child.key?, child.value))).collect();
    written.reverse();
    written
}

struct Merger<'a> {
    order: MergeOrder,
    entries: Vec<MergedEntry<'a>>,
    /// A mapping that is merged a second time adds nothing, which also ends cycles and alias bombs.
    merged: FxHashSet<NodeId>,
}

impl<'a> Merger<'a> {
    fn add_mapping(&mut self, mapping: Node<'a>, is_aliased: bool, depth: usize) {
        let mut weaker_merges = Vec::new();
        for (key, value) in last_first(mapping) {
            match self.order {
                _ if !is_merge_key(key) => self.entries.push(MergedEntry { key, value, is_aliased }),
                MergeOrder::LaterWins => self.add_merged(value, is_aliased, depth),
                MergeOrder::OwnKeysWin => weaker_merges.push(value),
            }
        }
        for value in weaker_merges.into_iter().rev() {
            self.add_merged(value, is_aliased, depth);
        }
    }

    /// `written` is the value of a `<<`, or an item of its list. An earlier item wins over a later one.
    fn add_merged(&mut self, written: Node<'a>, is_aliased: bool, depth: usize) {
        let Some(node) = written.resolved().filter(|node| depth < MAX_DEPTH && self.merged.insert(node.id())) else {
            return;
        };
        let is_aliased = is_aliased || written.kind() == Kind::Alias;
        match node.kind() {
            Kind::Mapping => self.add_mapping(node, is_aliased, depth + 1),
            Kind::Sequence => node.children().for_each(|item| self.add_merged(item.value, is_aliased, depth + 1)),
            Kind::Scalar(_) | Kind::Alias => {}
        }
    }
}
