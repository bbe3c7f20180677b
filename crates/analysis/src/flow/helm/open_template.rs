//! The template that is being checked or edited, with the chart around it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use yamlens_gotemplate::{Failure, Problem, Reads, Template, ValueId};

use super::host::Helm;
use super::inputs::Inputs;
use super::landing::{Criteria, Interest, Judge, Landing, Landings};
use super::references::{BadReference, Surroundings, bad_references};
use super::release::InstancesOf;
use super::rendering::render_fully;
use super::templates::Library;
use super::whole::Flaw;
use crate::Span;
use crate::consumers::chart::layout;
use crate::model::file::File;
use crate::model::value_tree::ValueNode;

pub(crate) struct OpenTemplate {
    /// Parsed from the document's own text, which may be newer than the file.
    pub template: Template,
    /// No `condition` or tag switches its chart off.
    pub is_enabled: bool,
    inputs: Inputs,
    library: Arc<Library>,
}

/// What came of following the values through an open template.
pub(crate) struct Followed {
    pub landings: Vec<Landing>,
    pub flaws: Vec<Flaw>,
    pub failures: Vec<Failure>,
    /// With [`Interest::Actions`], what each action printed first, by the offset at which the action ends.
    pub outputs: BTreeMap<usize, String>,
    /// The first place at which a limit was reached.
    pub limit: Option<(Span, Problem)>,
    reads: Reads,
    /// What each of the reads found.
    values: Vec<Option<Arc<ValueNode>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct TheOpenTemplate;

impl OpenTemplate {
    pub(crate) fn of(file: File<'_>) -> Arc<Self> {
        file.cached(&TheOpenTemplate, Self::new)
    }

    fn new(file: File<'_>) -> Self {
        let path = file.path.unwrap_or(Path::new(""));
        let template = Template::parse(path, file.source.rope().to_string());
        let Some(chart) = layout::chart_of_template(file) else {
            return Self { template, is_enabled: true, inputs: Inputs::empty(path), library: Arc::default() };
        };
        let instances = file.lookup.get(&InstancesOf(chart.into()));
        // Of a subchart's aliases, the first that is switched on.
        let chosen = instances.iter().find(|installed| installed.is_enabled).or(instances.first());
        Self {
            template,
            is_enabled: chosen.is_none_or(|installed| installed.is_enabled),
            inputs: chosen.map_or_else(|| Inputs::empty(path), |installed| installed.instance.inputs.clone()),
            library: Library::of(layout::outermost_chart(chart, file.lookup), file.lookup),
        }
    }

    /// Renders it with the chart's default values.
    pub(crate) fn follow(&self, interest: Interest, judge: Judge, file: File<'_>) -> Followed {
        let helm = Helm { inputs: &self.inputs, library: &self.library, lookup: file.lookup };
        let mut landings = Landings::new(&Criteria::new(judge, file.settings), interest, file.lookup);
        let mut outputs = BTreeMap::new();
        let summary = render_fully(&self.template, &helm, |rendered| {
            landings.add_pass(rendered);
            if interest == Interest::Actions {
                for output in rendered.actions.pieces() {
                    let text = || rendered.text[output.span.clone()].trim().to_owned();
                    outputs.entry(output.origin.span.end).or_insert_with(text);
                }
            }
        });
        let values = self.inputs.resolve(&summary.reads).into_iter().map(|value| value.cloned()).collect();
        let (landings, flaws) = landings.finish(&summary.reads);
        let (failures, limit) = (summary.failures, summary.limit);
        Followed { landings, flaws, failures, outputs, limit, reads: summary.reads, values }
    }

    /// The named templates that it can include.
    pub(crate) fn template_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.library.names().chain(self.template.defined_names()).collect();
        names.sort_unstable();
        names
    }
}

impl Followed {
    /// The value that a landing was made from, unless it is missing.
    pub(crate) fn value_of(&self, landing: &Landing) -> Option<&ValueNode> {
        self.value(landing.input?.0)
    }

    pub(crate) fn value(&self, id: ValueId) -> Option<&ValueNode> {
        self.values[self.reads.position(id)?].as_deref()
    }

    pub(crate) fn bad_references(&self, around: &Surroundings<'_>) -> Vec<BadReference<'_>> {
        let value_at = |position: usize| self.values[position].as_deref();
        bad_references(&self.failures, &self.reads, value_at, around.chart, around.lookup)
    }

    /// The path of that value: `.Values.ports[0].name`.
    pub(crate) fn name_of(&self, landing: &Landing) -> Option<String> {
        let (id, _) = landing.input?;
        self.value_of(landing).map(|_| self.reads.path(id))
    }
}
