//! The field types that users bring: custom resource definitions and JSON Schemas.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use yamlens_readers::Reader;
use yamlens_schema::{CustomResources, Field};
use yamlens_syntax::Node;
use yamlens_workspace::{Lookup, Query, joined};

use crate::model::file::{File, parse_once};
use crate::model::value_tree::{KeyNames, Loader};

pub(super) const DEFINITION_KIND: &str = "CustomResourceDefinition";

/// Aliases may add this many values to a schema, which stops an alias bomb.
const MOST_ALIASED_VALUES: usize = 1_000_000;

fn to_json(node: Node<'_>, reader: Reader) -> Json {
    Loader::new(Path::new(""), reader, KeyNames::AsWritten, MOST_ALIASED_VALUES).load(node).to_json()
}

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
        custom_resources(&lookup.read(&self.0).unwrap_or_default())
    }
}

/// The type of a custom resource, from the files that the settings name, or else from the workspace.
pub(super) fn custom_resource(api_version: &str, kind: &str, file: File<'_>) -> Option<Field> {
    let mut named_files = file.settings.crd_files.iter();
    let named = named_files.find_map(|path| file.lookup.get(&DefinitionsIn(path.clone())).get(api_version, kind));
    // Only a version with a group can be a custom resource's, which spares other kinds the search.
    named.or_else(|| api_version.contains('/').then(|| file.lookup.custom_resource(file.host, api_version, kind))?)
}

/// A JSON Schema that a file names.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Schema {
    Loaded(Field),
    /// It is a URL that no setting maps to a file.
    Remote,
    Broken(String),
}

/// The schema at a URL, or at a path that may be relative to `folder`.
pub(super) fn load(location: &str, folder: Option<&Path>, file: File<'_>) -> Schema {
    let location = location.strip_prefix("file://").unwrap_or(location);
    let (document, fragment) = location.split_at(location.find('#').unwrap_or(location.len()));
    let urls = &file.settings.schema_urls;
    let path = local_file(document, folder.unwrap_or(Path::new("")), urls);
    let Some(path) = path.filter(|path| folder.is_some() || path.is_absolute()) else { return Schema::Remote };
    let query = CompiledSchema { location: format!("{}{fragment}", path.display()), urls: urls.clone() };
    Schema::clone(&file.lookup.get(&query))
}

/// The file that a path or a URL stands for. `None` for a URL that the settings do not map.
fn local_file(location: &str, folder: &Path, urls: &[(String, PathBuf)]) -> Option<PathBuf> {
    if !location.contains("://") {
        return Some(joined(folder, location));
    }
    urls.iter().find_map(|(url, path)| match location.strip_prefix(url.as_str())? {
        "" => Some(path.clone()),
        rest => url.ends_with('/').then(|| joined(path, rest)),
    })
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct CompiledSchema {
    /// An absolute path, perhaps with a fragment.
    location: String,
    /// One schema file means different things where the URLs in its `$ref`s are mapped to different files.
    urls: Vec<(String, PathBuf)>,
}

impl Query for CompiledSchema {
    type Value = Schema;

    fn compute(&self, lookup: &Lookup<'_>) -> Schema {
        let mut read = |location: &str| {
            let path = local_file(location, Path::new(""), &self.urls).ok_or("a URL is never fetched")?;
            parse_schema(&lookup.read(&path)?)
        };
        yamlens_schema::json_schema(&self.location, &mut read).map_or_else(Schema::Broken, Schema::Loaded)
    }
}

/// Reads a schema that is written in JSON or in YAML.
fn parse_schema(text: &str) -> Result<Json, String> {
    let as_json = serde_json::from_str(text);
    if as_json.is_ok() || text.trim_start().starts_with("{\"") {
        return as_json.map_err(|error| format!("it is not JSON: {error}"));
    }
    let source = parse_once(text);
    if let Some((refusal, _)) = source.refusal() {
        return Err(refusal.to_string());
    }
    let mut faults = source.segments().flat_map(|segment| segment.faults());
    if let Some(fault) = faults.find(|fault| fault.problem.harms_tree()) {
        return Err(format!("line {} is neither JSON nor YAML", source.rope().byte_to_line(fault.span.start) + 1));
    }
    Ok(to_json(source.roots().next().ok_or("it is empty")?, Reader::Yaml12))
}
