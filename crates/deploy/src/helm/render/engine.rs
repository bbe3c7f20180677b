//! Runs all the templates of a release, in Helm's order and on shared values.

use std::cmp::Reverse;
use std::sync::Arc;

use yamlens_gotemplate::{Executed, Execution, Runtime, Template, Value as TemplateValue};
use yamlens_model::Span;
use yamlens_model::value::{Content, FileRange, Reason, Value};
use yamlens_workspace::{FileId, Lookup};

use super::Release;
use super::builtins;
use super::files::{FILES_TYPE, Files};
use super::host::ReleaseHost;
use super::manifests::{self, Manifests};
use super::origins::{Root, Roots, Tracer};
use super::subcharts::Chart;
use crate::helm::inputs::{VALUES, VALUES_TYPE, chart_metadata};
use crate::helm::templates::Templates;
use crate::helm::top_objects::{self, mapping, text};
use crate::rendered::{Failure, Gap, HelmFailure, Rendered};

/// A chart of the release, with what its templates read. Each comes before its subcharts.
struct Unit<'a> {
    chart: &'a Chart,
    parent: Option<usize>,
    /// `shop/charts/db`.
    path: String,
    metadata: Arc<Value>,
    files: Files<'a>,
}

struct TemplateFile {
    /// `shop/charts/db/templates/secret.yaml`.
    name: String,
    template: Arc<Template>,
    unit: usize,
    /// Its name begins with `_`, or it is a subchart's whose values are not known.
    is_only_included: bool,
}

impl TemplateFile {
    fn is_notes(&self) -> bool {
        self.name.ends_with("NOTES.txt")
    }

    /// The text of its manifests.
    fn output<'e>(&self, executed: &'e Executed<'_>) -> &'e str {
        if self.is_notes() || executed.cut_short_at.is_some() { "" } else { &executed.text.string }
    }
}

pub(super) fn run(release: &Release, chart: &Chart, values: &Arc<Value>, rendered: &mut Rendered, lookup: &Lookup<'_>) {
    let (mut units, mut templates) = (Vec::new(), Vec::new());
    let mut gatherer = Gatherer { units: &mut units, templates: &mut templates, gaps: &mut rendered.gaps, lookup };
    gatherer.add(chart, None, Some(values));
    // The deepest run first, and among those of one depth the last by name.
    templates.sort_by_cached_key(|file| Reverse((file.name.matches('/').count(), file.name.clone())));

    let host = ReleaseHost::new(release, templates.iter().map(|file| (&*file.name, &file.template)), lookup);
    let mut execution = Execution::new(&host);
    let mut inputs = Roots::default();
    let tops = tops(release, &units, values, &mut inputs, &mut execution.runtime);
    let mut runs = Vec::new();
    for file in &templates {
        if let Some(failure) = parse_failure(&file.template) {
            runs.push((file, Err(failure)));
        } else if !file.is_only_included {
            let (top, runtime) = (&tops[file.unit], &mut execution.runtime);
            runtime.allow_more_steps();
            let base_path = format!("{}/templates", units[file.unit].path);
            let description = mapping([("Name", text(&file.name)), ("BasePath", text(&base_path))], runtime);
            runtime.write(top, "Template", Some(description));
            runs.push((file, Ok(execution.run(&file.template, top))));
        }
    }
    // The templates share their values and so take turns, but what they have printed can be parsed side by side.
    let outputs: Vec<&str> = runs.iter().map(|(file, run)| run.as_ref().map_or("", |it| file.output(it))).collect();
    let outputs = lookup.map_all(&outputs, |output, _| manifests::parse(output));

    let mut manifests = Manifests::default();
    for ((file, run), documents) in runs.into_iter().zip(outputs) {
        let executed = match run {
            Ok(executed) => executed,
            Err(failure) => {
                rendered.failures.push(failure);
                continue;
            }
        };
        let tracer = Tracer::new(&file.template, &executed, execution.reads(), &inputs);
        rendered
            .failures
            .extend(executed.failure.as_ref().map(|failure| tracer.failure(failure, &release.given_values())));
        let gap = gap(&file.template, &executed).filter(|_| !file.is_notes());
        let doubt = if executed.failure.is_some() { Some(Reason::Broken) } else { gap.as_ref().map(|it| it.reason) };
        manifests.add(&file.name, documents, &tracer, doubt, rendered);
        rendered.gaps.extend(gap);
    }
    if release.includes_crds {
        units.iter().for_each(|unit| manifests::add_crds(&unit.files, rendered));
    }
    rendered.objects.extend(manifests.in_install_order(release));
    // A helper that many templates include fails in each of them.
    let mut seen = rustc_hash::FxHashSet::default();
    rendered.failures.retain(|failure| seen.insert(failure.at.clone()));
}

struct Gatherer<'a, 'g> {
    units: &'g mut Vec<Unit<'a>>,
    templates: &'g mut Vec<TemplateFile>,
    gaps: &'g mut Vec<Gap>,
    lookup: &'a Lookup<'a>,
}

impl<'a> Gatherer<'a, '_> {
    fn add(&mut self, chart: &'a Chart, parent: Option<usize>, values: Option<&Arc<Value>>) {
        let unit = self.units.len();
        let path = parent.map_or(chart.name.to_string(), |it| format!("{}/charts/{}", self.units[it].path, chart.name));
        if let Some(Value { content: Content::Unknown(reason), origin, .. }) = values.map(Arc::as_ref) {
            let subject = format!("the entry for the subchart `{}`", chart.name);
            self.gaps.push(Gap { at: origin.range(), subject, reason: *reason });
        }
        let has_values = values.is_some_and(|values| values.entries().is_some());
        let templates = Templates::of(&chart.folder, self.lookup);
        for template in templates.manifests.iter().chain(&templates.others) {
            let relative = template.path.strip_prefix(&chart.folder).unwrap_or(&template.path);
            let is_helper = relative.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
            if is_helper || !chart.is_library() {
                let name = format!("{path}/{}", relative.to_string_lossy().replace('\\', "/"));
                let is_only_included = is_helper || !has_values;
                self.templates.push(TemplateFile { name, template: template.clone(), unit, is_only_included });
            }
        }
        let (metadata, files) = (chart_metadata(&chart.description), Files::new(chart.folder.clone(), self.lookup));
        self.units.push(Unit { chart, parent, path, metadata, files });
        for subchart in &chart.subcharts {
            self.add(subchart, Some(unit), values.and_then(|values| values.get(&subchart.name)));
        }
    }
}

/// What `$` stands for in each chart. A subchart's `.Values` is the very mapping that its parent has under its name.
fn tops<'a, 'u: 'a>(
    release: &Release,
    units: &'a [Unit<'u>],
    values: &'a Arc<Value>,
    inputs: &mut Roots<'a, 'u>,
    runtime: &mut Runtime<'a>,
) -> Vec<TemplateValue<'a>> {
    let about_release = top_objects::release(&release.name, &release.namespace, runtime);
    let capabilities = builtins::capabilities(release, runtime);
    let mut tops: Vec<TemplateValue<'a>> = Vec::new();
    for (index, unit) in units.iter().enumerate() {
        let own_values = match unit.parent {
            Some(parent) => {
                let parent_values = runtime.field(&tops[parent], VALUES);
                runtime.field(&parent_values, &unit.chart.name)
            }
            None => inputs.add(VALUES, Root::Value(values), runtime),
        };
        let metadata = inputs.add(&format!("Chart {index}"), Root::Value(&unit.metadata), runtime);
        let fields = [
            (VALUES, own_values.typed(VALUES_TYPE)),
            ("Chart", builtins::chart(unit.chart, &metadata, unit.parent.is_none(), runtime)),
            ("Files", inputs.add(&format!("Files {index}"), Root::Files(&unit.files), runtime).typed(FILES_TYPE)),
            ("Release", about_release.clone()),
            ("Capabilities", capabilities.clone()),
            ("Subcharts", mapping([], runtime)),
        ];
        let top = mapping(fields, runtime);
        if let Some(parent) = unit.parent {
            let subcharts = runtime.field(&tops[parent], "Subcharts");
            runtime.write(&subcharts, &unit.chart.name, Some(top.clone()));
        }
        tops.push(top);
    }
    tops
}

/// Helm parses every template before it runs one, so no branch hides these.
fn parse_failure(template: &Template) -> Option<Failure> {
    let at = |span: &Span| FileRange { file: FileId::new(&template.path), span: span.clone() };
    if let Some((span, problem)) = template.problems.first() {
        return Some(HelmFailure::Syntax(*problem).at(at(span)));
    }
    if let Some((name, action)) = template.undefined_calls().next() {
        return Some(HelmFailure::UndefinedFunction(name.into()).at(at(&action.span)));
    }
    let (name, action) = template.undeclared_variables().into_iter().next()?;
    Some(HelmFailure::UndeclaredVariable(name.into()).at(at(&action.span)))
}

fn gap(template: &Template, executed: &Executed<'_>) -> Option<Gap> {
    let (span, subject, reason) = match (&executed.cut_short_at, &executed.guess) {
        (Some(span), _) => (span, "the template", Reason::TooLarge),
        (None, Some(span)) if executed.failure.is_none() => (span, "a condition in the template", Reason::Runtime),
        _ => return None,
    };
    let subject = format!("{subject} `{}`", template.path.file_name().unwrap_or_default().display());
    Some(Gap { at: FileRange { file: FileId::new(&template.path), span: span.clone() }, subject, reason })
}
