//! Where the values of one file land, in all the templates of a release.
//!
//! A template is rendered again only if it has changed, or a named template or a value that it read.

mod readers;
mod trace;
mod traced;
mod tracer;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use yamlens_gotemplate::{Output, Template, ValueId};
use yamlens_workspace::Store;

use self::readers::ReadersOf;
use self::trace::{Freshness, Trace};
pub use self::traced::TracedTemplate;
pub(super) use self::tracer::report_under_defaults;
use self::tracer::{Need, Tracer, Wanted};
use super::instances::{Installed, Installer, Instance, Standalone};
use super::landing::{Criteria, Judge, Landing};
use crate::helm::inputs::VALUES;
use crate::helm::templates::Templates;
use yamlens_consumers::chart::{layout, values};
use yamlens_model::file::File;
use yamlens_model::value::Value;

pub struct Uses {
    /// The file that the values stand in.
    path: Arc<Path>,
    role: Role,
    tracer: Tracer,
    /// The instances that the values may reach, each with the traces of the templates that may print them.
    traced: Vec<(Installed, Vec<Arc<Trace>>)>,
}

/// What the values are to the chart.
#[derive(Clone, Copy)]
enum Role {
    /// Its own values.yaml or Chart.yaml.
    Defaults,
    /// They are laid over the defaults, as by `-f`.
    Overrides,
}

impl Role {
    /// All of a chart's files share the traces under its defaults. Those under overrides concern one document.
    fn store<'a>(self, file: File<'a>) -> &'a Store {
        match self {
            Self::Defaults => file.lookup.shared_store(),
            Self::Overrides => file.store,
        }
    }

    /// `path` is that of the file with the values.
    fn need(self, freshness: Freshness, instance: &Instance, path: &Path) -> Need {
        let focus = matches!(self, Self::Overrides).then(|| {
            let mut ids = FxHashSet::default();
            add_values_from(path, ValueId::root(VALUES), &instance.inputs.values, &mut ids);
            Arc::new(ids)
        });
        Need { freshness, focus }
    }
}

/// Adds the ids of all that a file has written at or below a value.
fn add_values_from(path: &Path, id: ValueId, value: &Value, ids: &mut FxHashSet<ValueId>) {
    if value.origin.file.as_os_str() == path.as_os_str() {
        ids.insert(id);
    }
    for (name, entry) in value.entries().into_iter().flatten() {
        add_values_from(path, id.entry(name), entry, ids);
    }
    for (index, item) in value.items().iter().enumerate() {
        add_values_from(path, id.item(index), item, ids);
    }
}

/// One landing of a value.
pub struct Use<'a> {
    pub value: &'a Value,
    pub output: Output,
    pub landing: &'a Landing,
    pub template: &'a Template,
    installed: &'a Installed,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct UsesIn(Arc<Path>, Judge);

impl Uses {
    /// `file` is a values file of `chart`, or its Chart.yaml. A landing with no fault may hold an earlier text.
    pub fn of(file: File<'_>, chart: &Path, judge: Judge) -> Option<Arc<Self>> {
        let path = file.path?;
        Some(file.cached(&UsesIn(chart.into(), judge), |file| {
            let values = values::load(file.source, path);
            if layout::is_chart_file(file) || layout::holds_defaults(file, chart) {
                Self::of_defaults(&values, chart, judge, file)
            } else {
                Self::of_overrides(&values, chart, judge, file)
            }
        }))
    }

    /// `edited` stands in for the chart's own file of that name.
    fn of_defaults(edited: &Arc<Value>, chart: &Path, judge: Judge, file: File<'_>) -> Self {
        let role = Role::Defaults;
        let top = layout::outermost_chart(chart, file.lookup);
        let tracer = Tracer { top: top.into(), criteria: Criteria::new(judge, file.settings) };
        let mut installer = Installer::new(file.lookup, Some(edited));
        let mut traced = Vec::new();
        for alias in installer.instances_of(chart) {
            for installed in installer.with_subcharts(alias, None) {
                let templates = Templates::of(&installed.instance.folder, file.lookup);
                let wanted = templates.manifests.iter().map(|template| Wanted { template, candidate: None });
                let traces =
                    tracer.traces(&installed.instance, wanted, Need::ALL_VERDICTS, role.store(file), file.lookup);
                traced.push((installed, traces));
            }
        }
        Self { path: edited.origin.file.path().into(), role, tracer, traced }
    }

    /// The chart is installed on its own with `overrides`, which may be any mapping in `file`.
    pub fn of_overrides(overrides: &Arc<Value>, chart: &Path, judge: Judge, file: File<'_>) -> Self {
        let role = Role::Overrides;
        let tracer = Tracer { top: chart.into(), criteria: Criteria::new(judge, file.settings) };
        let standalone = file.lookup.get(&Standalone(chart.into()));
        let mut installer = Installer::new(file.lookup, None);
        let top = installer.with_overrides(&standalone, overrides);
        let mut traced = Vec::new();
        for installed in installer.with_subcharts(top, Some(&standalone)) {
            let instance = &installed.instance;
            let readers = file.lookup.get(&ReadersOf(tracer.clone(), instance.route.clone()));
            let reached = readers.iter().flat_map(|readers| readers.reached_by(&instance.inputs.values));
            let wanted = reached.map(|default| Wanted { template: &default.template, candidate: Some(default) });
            let need = role.need(Freshness::Verdicts, instance, &overrides.origin.file);
            let traces = tracer.traces(instance, wanted, need, role.store(file), file.lookup);
            traced.push((installed, traces));
        }
        Self { path: overrides.origin.file.path().into(), role, tracer, traced }
    }

    /// The templates that the values may reach.
    pub fn templates(&self) -> impl Iterator<Item = TracedTemplate<'_>> {
        self.traced
            .iter()
            .flat_map(|(installed, traces)| traces.iter().map(move |trace| TracedTemplate { trace, installed }))
    }

    /// Whether a value is written in the file that these are the uses of.
    pub fn is_here(&self, value: &Value) -> bool {
        value.origin.file.as_os_str() == self.path.as_os_str() && value.origin.span != (0..0)
    }

    /// Whether any template reads the value that begins at an offset of the file.
    pub fn is_read(&self, offset: usize) -> bool {
        let is_it = |value: &&Arc<Value>| self.is_here(value) && value.origin.span.start == offset;
        self.traced.iter().any(|(installed, traces)| {
            traces.iter().any(|trace| installed.instance.inputs.resolve(&trace.reads).iter().flatten().any(is_it))
        })
    }

    pub fn all(&self) -> impl Iterator<Item = Use<'_>> {
        self.within(|_| true)
    }

    /// The uses of the values that pass a test, and of all that is inside those.
    pub fn within(&self, is_meant: impl Fn(&Value) -> bool + Copy) -> impl Iterator<Item = Use<'_>> {
        self.traced.iter().flat_map(move |(installed, traces)| {
            traces.iter().flat_map(move |trace| self.in_trace(trace, installed, is_meant))
        })
    }

    /// Only the templates that print such a value, with the texts of their landings brought up to date.
    pub fn refreshed(&self, is_meant: impl Fn(&Value) -> bool + Copy, file: File<'_>) -> Self {
        let mut traced = Vec::new();
        for (installed, traces) in &self.traced {
            let printing = traces.iter().filter(|trace| self.in_trace(trace, installed, is_meant).next().is_some());
            let wanted = printing.map(|trace| Wanted { template: &trace.template, candidate: Some(trace) });
            let store = self.role.store(file);
            let need = self.role.need(Freshness::Texts, &installed.instance, &self.path);
            let traces = self.tracer.traces(&installed.instance, wanted, need, store, file.lookup);
            traced.push((installed.clone(), traces));
        }
        Self { path: self.path.clone(), role: self.role, tracer: self.tracer.clone(), traced }
    }

    fn in_trace<'a>(
        &'a self,
        trace: &'a Trace,
        installed: &'a Installed,
        is_meant: impl Fn(&Value) -> bool,
    ) -> impl Iterator<Item = Use<'a>> {
        // A trace knows values only by their paths. Where they are written is looked up afresh.
        let values = installed.instance.inputs.resolve(&trace.reads);
        trace.landings.iter().filter_map(move |landing| {
            let (id, output) = landing.input?;
            let position = trace.reads.position(id)?;
            let value = values[position].filter(|value| value.origin.file.as_os_str() == self.path.as_os_str())?;
            let mut upwards = std::iter::successors(Some(position), |position| trace.reads.all()[*position].parent);
            let is_wanted = upwards.any(|position| values[position].is_some_and(|value| is_meant(value)));
            is_wanted.then_some(Use { value, output, landing, template: &trace.template, installed })
        })
    }
}

impl Use<'_> {
    /// The values as they are lead to it, in a chart that is switched on.
    pub fn is_sure(&self) -> bool {
        self.landing.is_sure && self.installed.is_enabled
    }

    /// What Go prints for a number or a boolean, if that is not how it is spelt.
    pub fn respelt(&self) -> Option<String> {
        let spelling = self.value.spelling.as_deref().filter(|_| self.output == Output::Printed)?;
        values::printed(self.value).filter(|printed| !printed.eq_ignore_ascii_case(spelling))
    }

    /// The folder of the chart that the template belongs to.
    pub fn chart(&self) -> &Path {
        &self.installed.instance.folder
    }

    /// The template's path within its chart.
    pub fn template_name(&self) -> String {
        self.installed.instance.name_of(&self.template.path)
    }
}
