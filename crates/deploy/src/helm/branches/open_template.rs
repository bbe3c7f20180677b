//! The template that is being checked or edited, with the chart around it.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use yamlens_consumers::chart::layout;
use yamlens_gotemplate::{Template, ValueId};
use yamlens_model::file::File;
use yamlens_model::value::Value;

use super::host::Helm;
use super::instances::{Instance, InstancesOf};
use super::landing::{Criteria, Interest, Judge, Landing, Landings};
use super::references::{BadReference, Surroundings, bad_references};
use super::template_report::TemplateReport;
use super::uses::report_under_defaults;
use crate::helm::inputs::Inputs;
use crate::helm::templates::{Library, parsed};

pub struct OpenTemplate {
    /// Parsed from the document's own text, which may be newer than the file.
    pub template: Arc<Template>,
    /// No `condition` or tag switches its chart off.
    pub is_enabled: bool,
    inputs: Inputs,
    library: Arc<Library>,
    /// Its instance, and the chart at the top of that, if the chart's own copy of the template has the same text.
    shared: Option<(Arc<Instance>, PathBuf)>,
}

/// What came of following the values through an open template.
pub struct Followed {
    report: Arc<TemplateReport>,
    /// With [`Interest::Actions`], what each action printed first, by the offset at which the action ends.
    pub outputs: BTreeMap<usize, String>,
    /// What each of the reads found.
    values: Vec<Option<Arc<Value>>>,
}

impl Deref for Followed {
    type Target = TemplateReport;

    fn deref(&self) -> &TemplateReport {
        &self.report
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TheOpenTemplate;

impl OpenTemplate {
    pub fn of(file: File<'_>) -> Arc<Self> {
        file.cached(&TheOpenTemplate, Self::new)
    }

    fn new(file: File<'_>) -> Self {
        let (path, rope) = (file.path.unwrap_or(Path::new("")), file.source.rope());
        let parse = || Arc::new(Template::parse(path, rope.to_string()));
        let Some(chart) = layout::chart_of_template(file) else {
            let (inputs, library) = (Inputs::empty(path), Arc::default());
            return Self { template: parse(), is_enabled: true, inputs, library, shared: None };
        };
        let top = layout::outermost_chart(chart, file.lookup);
        let instances = file.lookup.get(&InstancesOf(chart.into()));
        // Of a subchart's aliases, the first that is switched on.
        let chosen = instances.iter().find(|installed| installed.is_enabled).or(instances.first());
        let charts_own = Some(parsed(path, file.lookup)).filter(|template| *rope == template.text);
        Self {
            shared: chosen.filter(|_| charts_own.is_some()).map(|installed| (installed.instance.clone(), top.into())),
            template: charts_own.unwrap_or_else(parse),
            is_enabled: chosen.is_none_or(|installed| installed.is_enabled),
            inputs: chosen.map_or_else(|| Inputs::empty(path), |installed| installed.instance.inputs.clone()),
            library: Library::of(top, file.lookup),
        }
    }

    /// Renders it with the chart's default values.
    pub fn follow(&self, interest: Interest, judge: Judge, file: File<'_>) -> Followed {
        let criteria = Criteria::new(judge, file.settings);
        // Only its output can tell whether what is no YAML as it is written is at fault, however far down that is.
        let is_broken = file.source.harmful_faults().next().is_some();
        let mut outputs = BTreeMap::new();
        let report = match self.shared.as_ref().filter(|_| interest == Interest::Faults && !is_broken) {
            Some((instance, top)) => report_under_defaults(&self.template, instance, top, criteria, file.lookup),
            None => {
                let helm = Helm { inputs: &self.inputs, library: &self.library, lookup: file.lookup };
                let landings = Landings::new(&criteria, interest, file.lookup).running_to_the_end_if(is_broken);
                Arc::new(TemplateReport::of(&self.template, &helm, landings, |rendered| {
                    for output in rendered.actions.pieces().iter().filter(|_| interest == Interest::Actions) {
                        let text = || rendered.text[output.span.clone()].trim().to_owned();
                        outputs.entry(output.origin.span.end).or_insert_with(text);
                    }
                }))
            }
        };
        let values = self.inputs.resolve(&report.reads).into_iter().map(|value| value.cloned()).collect();
        Followed { report, outputs, values }
    }

    /// The named templates that it can include.
    pub fn template_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.library.names().chain(self.template.defined_names()).collect();
        names.sort_unstable();
        names
    }
}

impl Followed {
    /// The value that a landing was made from, unless it is missing.
    pub fn value_of(&self, landing: &Landing) -> Option<&Value> {
        self.value(landing.input?.0)
    }

    pub fn value(&self, id: ValueId) -> Option<&Value> {
        self.values[self.reads.position(id)?].as_deref()
    }

    pub fn bad_references(&self, around: &Surroundings<'_>) -> Vec<BadReference<'_>> {
        let value_at = |position: usize| self.values[position].as_deref();
        bad_references(self.failures.iter(), &self.reads, value_at, around.chart, around.lookup)
    }

    /// The path of that value: `.Values.ports[0].name`.
    pub fn name_of(&self, landing: &Landing) -> Option<String> {
        let (id, _) = landing.input?;
        self.value_of(landing).map(|_| self.reads.path(id))
    }
}
