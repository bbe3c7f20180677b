//! Finds the values that other files put into a Secret, and those that only name one.

use std::path::PathBuf;

use yamlens_consumers::ChartPart;
use yamlens_consumers::chart::layout;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::helm::Uses;
use yamlens_deploy::references::{self, Source};
use yamlens_model::Span;
use yamlens_model::endings::KUSTOMIZATION_NAMES;
use yamlens_model::file::{File, parse_once};
use yamlens_model::value::{FileRange, Step, Value, VariableSource, VariableUse};
use yamlens_syntax::Node;
use yamlens_workspace::{FileId, Lookup, Query, joined};

use crate::engine;
use crate::rules::template::SCALAR_RULES;

/// The origin of a value that is the whole text of a file.
pub(super) const WHOLE_FILE: Span = 0..0;

/// The values of a values file that its chart prints into a Secret.
pub(super) fn printed_by_chart(file: File<'_>) -> Vec<Span> {
    let context = engine::with_checked_segments(file, |segments| segments.context(0));
    if context.is_none_or(|context| context.profile().chart_part != Some(ChartPart::Values)) {
        return Vec::new();
    }
    let Some(uses) = layout::chart_for_values(file).and_then(|chart| Uses::of(file, &chart, SCALAR_RULES)) else {
        return Vec::new();
    };
    uses.all().filter(|used| used.landing.is_in_secret).map(|used| used.value.origin.span.clone()).collect()
}

/// The values of a file that a deployment puts into a Secret, or fills in from one. [`WHOLE_FILE`] is among them if
/// a `secretGenerator` takes the file as it is.
pub(super) fn deployed(file: File<'_>) -> Vec<Span> {
    let Some(id) = file.path.filter(|_| !file.usage().roles.is_empty()).map(FileId::new) else { return Vec::new() };
    let mut spans = Vec::new();
    for user in graph::users_of(id, file.lookup).iter().filter(|user| user.deployment.transforms()) {
        let ranges = file.lookup.get(&SecretRanges(user.deployment.clone()));
        spans.extend(ranges.iter().filter(|range| range.file == id).map(|range| range.span.clone()));
    }
    // A variable is known by its key.
    let value_at = |span: &Span| {
        let key = file.source.leaf_at(span.start).filter(|leaf| leaf.is_key() && leaf.span() == *span)?;
        Some(key.as_child()?.value.span())
    };
    spans.into_iter().map(|span| value_at(&span).unwrap_or(span)).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct SecretRanges(Deployment);

impl Query for SecretRanges {
    type Value = Vec<FileRange>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<FileRange> {
        let mut ranges = Vec::new();
        for object in &graph::rendered(&self.0, lookup).objects {
            let data = ["data", "stringData"].into_iter().filter_map(|key| object.value.get(key));
            if object.kind() == "Secret" {
                for value in data.flat_map(Value::descendants).filter(|value| value.entries().is_none()) {
                    ranges.push(value.origin.range());
                    ranges.extend(variables_in(value).filter_map(|variable| variable.at.clone()));
                }
            }
            for value in object.value.descendants() {
                if variables_in(value).any(|variable| matches!(variable.source, VariableSource::Secret(_))) {
                    ranges.push(value.origin.range());
                }
            }
        }
        ranges
    }
}

fn variables_in(value: &Value) -> impl Iterator<Item = &VariableUse> {
    value.origin.steps().flat_map(|step| match step {
        Step::Substituted(substitution) => &substitution.variables[..],
        _ => &[],
    })
}

/// Where the names begin that the file gives to references to Secrets.
pub(super) fn names_of_secrets(file: File<'_>) -> Vec<usize> {
    let Some(id) = file.path.filter(|_| file.usage().is_in_cluster()).map(FileId::new) else { return Vec::new() };
    let users = graph::users_of(id, file.lookup);
    let mut sources: Vec<Source> = users.iter().map(|user| Source::Deployment(user.deployment.clone())).collect();
    if sources.is_empty() {
        sources.push(Source::Loose(id));
    }
    let mut starts = Vec::new();
    for source in &sources {
        let contents = references::contents(source, file.lookup);
        let to_secrets = contents.references.iter().filter(|reference| reference.kind.name == "Secret");
        let names = to_secrets.filter_map(|reference| Some(reference.name()?.at()));
        starts.extend(names.filter(|name| name.file == id).map(|name| name.span.start));
    }
    starts
}

/// Whether a `secretGenerator` in the file's folder, or in one above it, names the file. Unlike [`deployed`], this
/// also holds while the build fails.
pub(super) fn is_generator_input(file: File<'_>) -> bool {
    let Some((path, folder)) = file.path.zip(file.folder()) else { return false };
    let Some(top) = file.lookup.workspace_of(folder) else { return false };
    let mut folders = folder.ancestors().take_while(|above| above.starts_with(&top));
    folders.any(|folder| file.lookup.get(&GeneratorInputs(FileId::new(folder))).iter().any(|input| input == path))
}

/// The files that the `secretGenerator` of a folder's kustomization names.
#[derive(Clone, PartialEq, Eq, Hash)]
struct GeneratorInputs(FileId);

impl Query for GeneratorInputs {
    type Value = Vec<PathBuf>;

    fn compute(&self, lookup: &Lookup<'_>) -> Vec<PathBuf> {
        let texts = KUSTOMIZATION_NAMES.iter().filter_map(|name| lookup.read(&self.0.join(name)).ok());
        let inputs = texts.filter(|text| text.contains("secretGenerator")).flat_map(|text| generator_inputs(&text));
        inputs.map(|input| joined(&self.0, &input)).collect()
    }
}

fn generator_inputs(kustomization: &str) -> Vec<String> {
    let source = parse_once(kustomization);
    let generators = source.roots().filter_map(|root| root.get("secretGenerator")).flat_map(Node::children);
    let lists = generators.flat_map(|generator| [generator.value.get("files"), generator.value.get("envs")]).flatten();
    // An item may be `key=path`.
    lists.flat_map(Node::children).filter_map(|item| Some(item.value.text().rsplit('=').next()?.to_owned())).collect()
}
