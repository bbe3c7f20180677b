//! Field types from CustomResourceDefinitions.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::builtin::kubernetes_object;
use crate::compile::{ResourceSchema, custom_resource};
use crate::model::Field;
use crate::source::{KindFacts, Source};

/// As the version in an `apiVersion`, this asks for whichever version a definition has.
pub const ANY_VERSION: &str = "*";

/// The kinds that a set of CustomResourceDefinitions declares. Within one set, the first definition of a kind wins.
#[derive(Clone, Debug, Default)]
pub struct CustomResources {
    /// By `group/kind`.
    kinds: FxHashMap<Arc<str>, Arc<[Version]>>,
}

#[derive(Debug)]
struct Version {
    name: String,
    is_served: bool,
    field: Field,
}

impl CustomResources {
    /// Adds a `v1` or `v1beta1` CustomResourceDefinition, and ignores anything else.
    pub fn add(&mut self, crd: &Value) {
        let spec = &crd["spec"];
        if crd["kind"] == "CustomResourceDefinition"
            && crd["apiVersion"].as_str().is_some_and(|version| version.starts_with("apiextensions.k8s.io/"))
            && let (Some(group), Some(kind)) = (spec["group"].as_str(), spec["names"]["kind"].as_str())
            && let versions = versions(crd, group)
            // A patch to a definition may name the kind, but must not hide the definition.
            && !versions.is_empty()
        {
            self.kinds.entry(format!("{group}/{kind}").into()).or_insert_with(|| versions.into());
        }
    }

    /// Adds the kinds of `other`, sharing their types.
    pub fn extend(&mut self, other: &CustomResources) {
        for (kind, versions) in &other.kinds {
            self.kinds.entry(kind.clone()).or_insert_with(|| versions.clone());
        }
    }

    pub fn get(&self, api_version: &str, kind: &str) -> Option<Field> {
        let (group, name) = api_version.split_once('/')?;
        let versions = self.kinds.get(format!("{group}/{kind}").as_str())?;
        let found = versions.iter().find(|version| version.name == name || name == ANY_VERSION);
        found.map(|version| version.field.clone())
    }

    /// The `apiVersion` and `kind` of each version that is served and has a schema, sorted.
    pub fn kinds(&self) -> Vec<(String, &str)> {
        let mut kinds = Vec::new();
        for (name, versions) in &self.kinds {
            let (group, kind) = name.split_once('/').unwrap_or_default();
            let served = versions.iter().filter(|version| version.is_served);
            kinds.extend(served.map(|version| (format!("{group}/{}", version.name), kind)));
        }
        kinds.sort();
        kinds
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }
}

/// The versions that have a schema.
fn versions(crd: &Value, group: &str) -> Vec<Version> {
    let spec = &crd["spec"];
    let is_v1beta1 = crd["apiVersion"] == "apiextensions.k8s.io/v1beta1";
    let preserves_unknown_fields = spec["preserveUnknownFields"].as_bool().unwrap_or(is_v1beta1);
    let name_by_group = || format!("{}.{group}", spec["names"]["plural"].as_str().unwrap_or("*"));
    let name = crd["metadata"]["name"].as_str().map_or_else(name_by_group, str::to_owned);

    // v1beta1 may give one schema for all versions, and one version without a list.
    let listed = spec["versions"].as_array().into_iter().flatten().map(|entry| (&entry["name"], entry));
    let mut entries: Vec<(&str, &Value)> = Vec::new();
    for (version, entry) in listed.chain([(&spec["version"], &Value::Null)]) {
        if let Some(version) = version.as_str()
            && entries.iter().all(|(known, _)| *known != version)
        {
            entries.push((version, entry));
        }
    }
    let served = entries.iter().filter(|(_, entry)| entry["served"] != false);
    let served: Arc<[_]> = served.map(|(name, entry)| ((*name).to_owned(), entry["deprecated"] == true)).collect();

    let mut versions = Vec::new();
    for (version, entry) in entries {
        let schemas = [&entry["schema"]["openAPIV3Schema"], &spec["validation"]["openAPIV3Schema"]];
        if let Some(schema) = schemas.into_iter().find(|schema| schema.is_object()) {
            let has_status_subresource =
                [entry, spec].iter().any(|holder| holder["subresources"]["status"].is_object());
            let is_served = entry["served"] != false;
            let facts = KindFacts { is_cluster_scoped: spec["scope"] == "Cluster", served: served.clone() };
            let resource = ResourceSchema { schema, preserves_unknown_fields, has_status_subresource, facts };
            let metadata = kubernetes_object().property("metadata");
            let field = custom_resource(&resource, Source::Crd { name: name.clone() }, metadata);
            versions.push(Version { name: version.to_owned(), is_served, field });
        }
    }
    versions
}
