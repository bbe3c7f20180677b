//! Gets the traces of an instance's templates. It renders only those that no stored trace holds for.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_gotemplate::Template;
use yamlens_workspace::{Lookup, Store};

use super::trace::{Fit, Focus, Freshness, Trace};
use crate::helm::branches::host::Helm;
use crate::helm::branches::instances::{Instance, Route};
use crate::helm::branches::landing::Criteria;
use crate::helm::branches::template_report::TemplateReport;
use crate::helm::templates::Library;

/// A template to trace, perhaps with a trace under other values that may hold for these too.
pub(super) struct Wanted<'a> {
    pub template: &'a Arc<Template>,
    pub candidate: Option<&'a Arc<Trace>>,
}

/// What the traces have to hold.
pub(super) struct Need {
    pub freshness: Freshness,
    pub focus: Focus,
}

impl Need {
    pub(super) const ALL_VERDICTS: Self = Self { freshness: Freshness::Verdicts, focus: None };
}

/// Traces the instances of one release.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Tracer {
    /// The folder of the chart at the top, whose named templates all instances share.
    pub top: Arc<Path>,
    pub criteria: Criteria,
}

/// Names the latest trace of a template in an instance. It is checked before use, so whose it was is no matter.
#[derive(Clone, PartialEq, Eq, Hash)]
struct LatestTrace(Tracer, Route, Arc<Path>);

impl Tracer {
    /// The traces of some templates, in their order. They are kept in `store` for the next call.
    pub(super) fn traces<'a>(
        &self,
        instance: &Instance,
        wanted: impl Iterator<Item = Wanted<'a>>,
        Need { freshness, focus }: Need,
        store: &Store,
        lookup: &Lookup<'_>,
    ) -> Vec<Arc<Trace>> {
        // This is read outside `update`, where an edit to any template would throw all the traces away.
        let library = Library::of(&self.top, lookup);
        // The kinds of fault of which an earlier trace has one with its message up to date.
        let mut told = FxHashSet::default();
        let trace_of = |Wanted { template, candidate }| {
            let helm = Helm { inputs: &instance.inputs, library: &library, lookup };
            let will_do = |trace: &&Arc<Trace>| match trace.fit(template, &helm, freshness) {
                Fit::None => false,
                _ if !trace.covers(&focus) => false,
                Fit::SameFaults => trace.fault_classes().all(|class| told.contains(&class)),
                Fit::Whole => true,
            };
            let trace = candidate.filter(will_do).cloned().unwrap_or_else(|| {
                let key = LatestTrace(self.clone(), instance.route.clone(), template.path.clone());
                lookup.update(store, &key, |lookup, latest: &mut Option<Arc<Trace>>| {
                    let new = || Arc::new(Trace::new(template, &Helm { lookup, ..helm }, &self.criteria, &focus));
                    let trace = latest.as_ref().filter(will_do).cloned().unwrap_or_else(new);
                    latest.insert(trace).clone()
                })
            });
            told.extend(trace.fault_classes());
            trace
        };
        wanted.map(trace_of).collect()
    }
}

/// What comes of a template of the chart at `top` under its defaults. Its values.yaml needs the same, and shares it.
pub(crate) fn report_under_defaults(
    template: &Arc<Template>,
    instance: &Instance,
    top: &Path,
    criteria: Criteria,
    lookup: &Lookup<'_>,
) -> Arc<TemplateReport> {
    let wanted = std::iter::once(Wanted { template, candidate: None });
    let need = Need { freshness: Freshness::Texts, focus: None };
    let traces = Tracer { top: top.into(), criteria }.traces(instance, wanted, need, lookup.shared_store(), lookup);
    traces[0].report.clone()
}
