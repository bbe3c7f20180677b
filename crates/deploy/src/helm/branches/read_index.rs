//! Which templates read each default value, so that a file of overrides costs only those that it reaches.
//!
//! A template goes the same way as under the defaults until it reads something that differs. So if it read nothing
//! that an override changes, it need not be rendered again, nor even looked at.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_gotemplate::{Input, Reads, ValueId};
use yamlens_model::value::Value;

use crate::helm::inputs::VALUES;

/// The positions of templates, by value.
type Index = FxHashMap<ValueId, Vec<usize>>;

pub(super) struct ReadIndex {
    defaults: Arc<Value>,
    /// Those that read a value, or that list a collection, which is filed under its shape.
    reading: Index,
    /// Those in which a value lands.
    printing: Index,
}

impl ReadIndex {
    pub(super) fn new(defaults: Arc<Value>) -> Self {
        Self { defaults, reading: Index::default(), printing: Index::default() }
    }

    /// Files what the template at a position has read and printed under the defaults.
    pub(super) fn add(&mut self, position: usize, reads: &Reads, printed: impl IntoIterator<Item = ValueId>) {
        for read in reads.all() {
            self.reading.entry(read.id).or_default().push(position);
            if read.is_listed {
                self.reading.entry(read.id.shape()).or_default().push(position);
            }
        }
        for id in printed {
            self.printing.entry(id).or_default().push(position);
        }
    }

    pub(super) fn is_read(&self, id: ValueId) -> bool {
        self.reading.contains_key(&id)
    }

    /// The positions of the templates that may print something of what `values` has in place of the defaults.
    pub(super) fn reached_by(&self, values: &Value) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        self.compare(ValueId::root(VALUES), &self.defaults, values, &mut reached);
        reached
    }

    /// Adds the templates to which it matters that `value` stands in place of `default`.
    fn compare(&self, id: ValueId, default: &Value, value: &Value, reached: &mut BTreeSet<usize>) {
        let listed_in = |index: &Index, id: ValueId| index.get(&id).cloned().unwrap_or_default();
        let (Some(default_entries), Some(entries)) = (default.entries(), value.entries()) else {
            return reached.extend(listed_in(&self.reading, id));
        };
        // Every template passes through the mappings above its values, and to most they are the same as before.
        let concerned = if default.is_filled() == value.is_filled() { &self.printing } else { &self.reading };
        reached.extend(listed_in(concerned, id));

        let mut added_or_removed: Vec<&str> = Vec::new();
        for (name, entry) in entries {
            match default_entries.get(name) {
                Some(default_entry) if Arc::ptr_eq(default_entry, entry) => {}
                Some(default_entry) => self.compare(id.entry(name), default_entry, entry, reached),
                None => added_or_removed.push(name),
            }
        }
        if entries.len() - added_or_removed.len() < default_entries.len() {
            added_or_removed
                .extend(default_entries.keys().map(|name| &**name).filter(|name| !entries.contains_key(*name)));
        }
        if !added_or_removed.is_empty() {
            reached.extend(listed_in(&self.reading, id.shape()));
        }
        for name in added_or_removed {
            reached.extend(listed_in(&self.reading, id.entry(name)));
        }
    }
}
