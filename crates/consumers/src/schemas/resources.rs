//! The types of custom resources.

use std::path::PathBuf;

use yamlens_model::file::{File, parse_once};
use yamlens_readers::Reader;
use yamlens_schema::{CustomResources, Field, catalogue};
use yamlens_syntax::Node;
use yamlens_workspace::{Lookup, Query};

use super::parsing::to_json;

pub(crate) const DEFINITION_KIND: &str = "CustomResourceDefinition";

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
        lookup
            .stream_definitions(&self.0)
            .unwrap_or_else(|| custom_resources(&lookup.read(&self.0).unwrap_or_default()))
    }
}

/// The type of a custom resource: from the files that the settings name, or else the workspace, or else the catalogue.
pub fn custom_resource(api_version: &str, kind: &str, file: File<'_>) -> Option<Field> {
    // Only a version with a group can be a custom resource's, which spares other kinds the search.
    if !api_version.contains('/') {
        return None;
    }
    let mut named_files = file.settings.crd_files.iter();
    named_files
        .find_map(|path| file.lookup.get(&DefinitionsIn(path.clone())).get(api_version, kind))
        .or_else(|| file.lookup.custom_resource(file.host, api_version, kind))
        .or_else(|| catalogue::get(api_version, kind))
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

/// Whether any group in the catalogue has a kind of this name.
pub fn is_catalogued_kind(kind: &str) -> bool {
    catalogue::groups().into_iter().flat_map(catalogue::kinds).any(|known| known.kind == kind)
}
