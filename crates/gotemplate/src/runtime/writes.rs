//! What `set`, `unset` and `merge` do. Go changes a mapping in place, so every name for it sees the change.
//!
//! The inputs themselves are never changed. A mapping's changes are kept beside it, and laid over it when it is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_NESTED_COLLECTIONS, Runtime};
use crate::id::ValueId;
use crate::value::{Children, Data, Value};

/// Tells a collection from all others, and from its own deep copies.
type Identity = (ValueId, usize);

/// The entries that were written to one mapping. One that was taken out is `None`.
type Changes<'a> = BTreeMap<Arc<str>, Option<Value<'a>>>;

#[derive(Default)]
pub(crate) struct Writes<'a> {
    changes: FxHashMap<Identity, Changes<'a>>,
    /// The inputs that were written to, or that hold one that was.
    changed_inputs: FxHashSet<Identity>,
    /// Each write in order, as the mapping and the key.
    log: Vec<(Identity, Arc<str>)>,
    /// The identity of `$`.
    pub top: Option<ValueId>,
    /// Differs after each write that `$` may lead to. It is 0 before the first.
    pub version: usize,
    write_count: usize,
}

impl<'a> Writes<'a> {
    /// Each pass starts from the inputs as they were given.
    pub(crate) fn clear(&mut self) {
        *self = Self { top: self.top, write_count: self.write_count, ..Self::default() };
    }

    pub(super) fn changes_to(&self, map: &Value<'a>) -> Option<&Changes<'a>> {
        if self.changes.is_empty() { None } else { self.changes.get(&identity(map)?) }
    }

    /// Marks the present moment, for [`Runtime::forget_writes_since`].
    pub(crate) fn count(&self) -> usize {
        self.log.len()
    }
}

fn identity(collection: &Value<'_>) -> Option<Identity> {
    match &collection.data {
        Data::Input(_, id, copy) => Some((*id, *copy)),
        Data::Built(built) => Some((built.id, 0)),
        _ => None,
    }
}

impl<'a> Runtime<'a> {
    /// An audit does not follow writes. It takes what they touch for unknown, and so for lost.
    pub(crate) fn follows_writes(&self) -> bool {
        !self.is_audited()
    }

    /// Sets an entry of a mapping, or takes it out.
    pub fn write(&mut self, map: &Value<'a>, key: &str, value: Option<Value<'a>>) {
        let Some(identity @ (id, copy)) = identity(map) else { return };
        let writes = &mut self.writes;
        let is_input = matches!(map.data, Data::Input(..));
        if is_input {
            let upwards = std::iter::successors(self.reads.position(id), |at| self.reads.all()[*at].parent);
            writes.changed_inputs.extend(upwards.map(|at| (self.reads.all()[at].id, copy)));
        }
        writes.write_count += 1;
        // Once `$` has been written to, it may lead to any mapping.
        if writes.version > 0 || (is_input && copy == 0) || writes.top == Some(id) {
            writes.version = writes.write_count;
        }
        let key: Arc<str> = key.into();
        writes.log.push((identity, key.clone()));
        writes.changes.entry(identity).or_default().insert(key, value);
    }

    /// Makes unknown what was written in a branch that may not have been taken.
    pub(crate) fn forget_writes_since(&mut self, count: usize) {
        for ((id, _), key) in self.writes.log.drain(count..) {
            self.overwritten.extend([id.shape(), id.entry(&key)]);
        }
    }

    /// Lays a mapping's changes over the entries that it began with.
    pub(super) fn apply_changes(&mut self, map: &Value<'a>, entries: &mut Children<'a>) {
        let Some(changes) = self.writes.changes_to(map).cloned() else { return };
        entries.retain(|(name, _)| !changes.contains_key(name));
        entries.extend(changes.into_iter().filter_map(|(name, value)| Some((name, self.unless_in_doubt(value?)))));
        entries.sort_by(|a, b| a.0.cmp(&b.0));
    }

    /// A copy that shares no mapping with the original. The inputs in it are not read until a template asks for them.
    pub(crate) fn deep_copy(&mut self, value: &Value<'a>) -> Option<Value<'a>> {
        self.copy_at_depth(value, 0)
    }

    fn copy_at_depth(&mut self, value: &Value<'a>, depth: usize) -> Option<Value<'a>> {
        let Some(identity) = identity(value) else { return Some(value.clone()) };
        self.spend(1).filter(|()| depth < MAX_NESTED_COLLECTIONS)?;
        if let Data::Input(input, id, _) = value.data
            && depth > 0
            && !self.writes.changed_inputs.contains(&identity)
        {
            // Each copy costs a step, so no other has this number.
            return Some(Value { data: Data::Input(input, id, self.steps), ..*value });
        }
        let mut children = self.children(value)?;
        for (_, child) in &mut children {
            *child = self.copy_at_depth(child, depth + 1).unwrap_or_else(|| child.made_unknown());
        }
        Some(Value { origin: value.origin, go_type: value.go_type, ..self.build(value.is_list(), children) })
    }
}
