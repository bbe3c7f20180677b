//! The types of custom resources.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use yamlens_model::endings::is_yaml_file;
use yamlens_model::file::{File, parse_once};
use yamlens_readers::Reader;
use yamlens_schema::{CustomResources, Field, catalogue};
use yamlens_syntax::Node;
use yamlens_workspace::{FileId, Lookup, Query, archive_around};

use super::parsing::to_json;

pub const DEFINITION_KIND: &str = "CustomResourceDefinition";

/// The definitions in a text: whole documents, or the items of a `List` as `kubectl get crd -o yaml` prints it.
pub fn custom_resources(text: &str) -> CustomResources {
    let mut resources = CustomResources::default();
    if !text.contains(DEFINITION_KIND) {
        return resources;
    }
    let source = parse_once(text);
    for root in source.roots() {
        let items = root.get("items").into_iter().flat_map(Node::children).map(|item| item.value);
        for object in items.chain([root]) {
            if object.get_text("kind").is_some_and(|kind| kind == DEFINITION_KIND) {
                resources.add(&to_json(object, Reader::Kubectl));
            }
        }
    }
    resources
}

/// The definitions in one file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct DefinitionsIn(PathBuf);

impl Query for DefinitionsIn {
    type Value = CustomResources;

    fn compute(&self, lookup: &Lookup<'_>) -> CustomResources {
        let streamed = if archive_around(&self.0).is_some() { None } else { lookup.stream_definitions(&self.0) };
        streamed.unwrap_or_else(|| custom_resources(&lookup.read(&self.0).unwrap_or_default()))
    }
}

/// The type of a custom resource: from the files that the settings name, or else the workspace, or else the
/// fetched charts, or else the catalogue.
pub fn custom_resource(api_version: &str, kind: &str, file: File<'_>) -> Option<Field> {
    // Only a version with a group can be a custom resource's, which spares other kinds the search.
    if !api_version.contains('/') {
        return None;
    }
    let mut named_files = file.settings.crd_files.iter();
    named_files
        .find_map(|path| file.lookup.get(&DefinitionsIn(path.clone())).get(api_version, kind))
        .or_else(|| file.lookup.custom_resource(file.host, api_version, kind))
        .or_else(|| in_charts(&file.usage.fetched_charts.in_cluster, api_version, kind, file.lookup))
        .or_else(|| in_charts(&file.usage.fetched_charts.elsewhere, api_version, kind, file.lookup))
        .or_else(|| catalogue::get(api_version, kind))
        .or_else(|| yamlens_schema::documented_kind(api_version, kind))
}

fn in_charts(charts: &[FileId], api_version: &str, kind: &str, lookup: &Lookup<'_>) -> Option<Field> {
    let definers: Vec<DefinersIn> = charts.iter().copied().map(DefinersIn).collect();
    let definers = lookup.get_all(&definers);
    let files = definers.iter().filter_map(|by_kind| by_kind.get(kind)).flatten();
    Field::any_of(files.filter_map(|file| lookup.get(&DefinitionsIn(file.clone())).get(api_version, kind)))
}

/// The files of a chart and its subcharts that may define each kind, whether in `crds` or as templates.
#[derive(Clone, PartialEq, Eq, Hash)]
struct DefinersIn(FileId);

impl Query for DefinersIn {
    type Value = FxHashMap<String, Vec<PathBuf>>;
    const STAYS_IN_MEMORY: bool = true;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let mut by_kind = Self::Value::default();
        for file in lookup.list(&self.0, true).into_iter().filter(|file| is_yaml_file(file)) {
            let Some(text) = lookup.read(&file).ok().filter(|text| text.contains(DEFINITION_KIND)) else { continue };
            for kind in text.lines().filter_map(|line| line.trim().strip_prefix("kind: ")) {
                let files = by_kind.entry(kind.trim_matches(['"', '\'']).into()).or_default();
                if files.last() != Some(&file) {
                    files.push(file.clone());
                }
            }
        }
        by_kind
    }
}

/// The `apiVersion` and `kind` of each resource that the user has a definition of, with the file that holds it.
pub fn defined_kinds(file: File<'_>) -> Vec<(String, String, PathBuf)> {
    let mut kinds = Vec::new();
    for path in &file.settings.crd_files {
        let definitions = file.lookup.get(&DefinitionsIn(path.clone()));
        kinds.extend(definitions.kinds().into_iter().map(|(version, kind)| (version, kind.into(), path.clone())));
    }
    kinds.extend(file.lookup.defined_kinds());
    kinds
}

/// The types of the kinds of this name, in any group of the catalogue.
pub(crate) fn catalogued_types(kind: &str) -> impl Iterator<Item = Field> {
    let namesakes = catalogue::groups().into_iter().flat_map(catalogue::kinds).filter(move |known| known.kind == kind);
    namesakes.filter_map(|known| catalogue::get(&known.api_version(), known.kind))
}
