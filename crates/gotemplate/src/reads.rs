//! Which inputs an evaluation has looked at. With the same values there, it gives the same output.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::id::ValueId;

/// One input that was looked at, or looked for.
#[derive(Clone, Debug)]
pub struct Read {
    pub id: ValueId,
    /// The position, among the reads, of the collection that holds it. A root has none.
    pub parent: Option<usize>,
    pub selector: Selector,
    /// It is a collection, and all its children were asked for.
    pub is_listed: bool,
    /// It mattered which word it is. A string that is not inspected was only copied, or tested for being empty.
    pub is_inspected: bool,
}

/// Picks a value out of its collection, or names a root.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    Name(Arc<str>),
    Index(usize),
}

/// Each input once, and every collection before what is in it.
#[derive(Clone, Debug, Default)]
pub struct Reads {
    reads: Vec<Read>,
    positions: FxHashMap<ValueId, usize>,
}

impl Reads {
    pub fn all(&self) -> &[Read] {
        &self.reads
    }

    pub fn position(&self, id: ValueId) -> Option<usize> {
        self.positions.get(&id).copied()
    }

    /// The path to a value as a person would write it: `.Values.ports[0].name`.
    pub fn path(&self, id: ValueId) -> String {
        let upwards = std::iter::successors(self.position(id), |position| self.reads[*position].parent);
        upwards.fold(String::new(), |below, position| match &self.reads[position].selector {
            Selector::Name(name) => format!(".{name}{below}"),
            Selector::Index(index) => format!("[{index}]{below}"),
        })
    }

    pub fn mark_inspected(&mut self, id: ValueId) {
        if let Some(position) = self.position(id) {
            self.reads[position].is_inspected = true;
        }
    }

    pub(crate) fn mark_listed(&mut self, id: ValueId) {
        if let Some(position) = self.position(id) {
            self.reads[position].is_listed = true;
        }
    }

    pub(crate) fn add(&mut self, id: ValueId, parent: Option<ValueId>, selector: impl FnOnce() -> Selector) {
        let Entry::Vacant(vacant) = self.positions.entry(id) else { return };
        vacant.insert(self.reads.len());
        let parent = parent.and_then(|parent| self.position(parent));
        self.reads.push(Read { id, parent, selector: selector(), is_listed: false, is_inspected: false });
    }
}
