//! Which templates read each default value, so that a file of overrides costs only those that it reaches.
//!
//! A template goes the same way as under the defaults until it reads something that differs. So if it read nothing
//! that an override changes, it need not be rendered again, nor even looked at.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_gotemplate::{Input, ValueId};
use yamlens_workspace::{Lookup, Query};

use super::trace::{Freshness, Trace};
use super::tracer::{Tracer, Wanted};
use crate::flow::helm::inputs::VALUES;
use crate::flow::helm::release::{Route, Standalone};
use crate::flow::helm::templates::Templates;
use crate::model::value_tree::ValueNode;

/// Positions in [`Readers::traces`], by value.
type Index = FxHashMap<ValueId, Vec<usize>>;

/// The traces of one instance under the default values.
pub(super) struct Readers {
    defaults: Arc<ValueNode>,
    traces: Vec<Arc<Trace>>,
    /// Those that read a value, or that list a collection, which is filed under its shape.
    reading: Index,
    /// Those in which a value lands.
    printing: Index,
}

/// For the instance at a route in the tracer's [`Standalone`] chart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ReadersOf(pub Tracer, pub Route);

impl Query for ReadersOf {
    type Value = Option<Readers>;

    fn compute(&self, lookup: &Lookup<'_>) -> Option<Readers> {
        let Self(tracer, route) = self;
        let standalone = lookup.get(&Standalone(tracer.top.to_path_buf()));
        let instance = standalone.at(route)?;
        let templates = Templates::of(&instance.folder, lookup);
        let wanted = templates.manifests.iter().map(|template| Wanted { template, candidate: None });
        let traces = tracer.traces(instance, wanted, Freshness::Verdicts, lookup.shared_store(), lookup);

        let (mut reading, mut printing) = (Index::default(), Index::default());
        for (position, trace) in traces.iter().enumerate() {
            for read in trace.reads.all() {
                reading.entry(read.id).or_default().push(position);
                if read.is_listed {
                    reading.entry(read.id.shape()).or_default().push(position);
                }
            }
            for (id, _) in trace.landings.iter().filter_map(|landing| landing.input) {
                printing.entry(id).or_default().push(position);
            }
        }
        Some(Readers { defaults: instance.inputs.values.clone(), traces, reading, printing })
    }
}

impl Readers {
    /// The default traces of the templates that may print something of what `values` has in place of the defaults.
    pub(super) fn reached_by(&self, values: &Arc<ValueNode>) -> impl Iterator<Item = &Arc<Trace>> {
        let mut reached = BTreeSet::new();
        self.compare(ValueId::root(VALUES), &self.defaults, values, &mut reached);
        reached.into_iter().map(|position| &self.traces[position])
    }

    /// Adds the templates to which it matters that `value` stands in place of `default`.
    fn compare(&self, id: ValueId, default: &ValueNode, value: &ValueNode, reached: &mut BTreeSet<usize>) {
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
