//! The traces of an instance under its default values, which a file of overrides starts from.

use std::sync::Arc;

use yamlens_model::value::Value;
use yamlens_workspace::{Lookup, Query};

use super::trace::Trace;
use super::tracer::{Need, Tracer, Wanted};
use crate::helm::branches::instances::{Route, Standalone};
use crate::helm::branches::read_index::ReadIndex;
use crate::helm::templates::Templates;

pub(super) struct Readers {
    traces: Vec<Arc<Trace>>,
    index: ReadIndex,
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
        let traces = tracer.traces(instance, wanted, Need::ALL_VERDICTS, lookup.shared_store(), lookup);

        let mut index = ReadIndex::new(instance.inputs.values.clone());
        for (position, trace) in traces.iter().enumerate() {
            index.add(position, &trace.reads, trace.landings.iter().filter_map(|landing| Some(landing.input?.0)));
        }
        Some(Readers { traces, index })
    }
}

impl Readers {
    /// The default traces of the templates that may print something of what `values` has in place of the defaults.
    pub(super) fn reached_by(&self, values: &Arc<Value>) -> impl Iterator<Item = &Arc<Trace>> {
        self.index.reached_by(values).into_iter().map(|position| &self.traces[position])
    }
}
