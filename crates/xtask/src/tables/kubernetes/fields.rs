//! Which releases of Kubernetes have each field.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde_json::Value;

use super::releases::Releases;
use crate::tables::entries;

/// By the name of a definition.
#[derive(Default)]
pub(super) struct Fields(BTreeMap<String, Definition>);

struct Definition {
    minors: RangeInclusive<u32>,
    properties: BTreeMap<String, Property>,
}

struct Property {
    minors: RangeInclusive<u32>,
    /// The definition of its value, or of the items in it.
    inner: Option<String>,
}

impl Fields {
    /// Notes what a definition has in one release. Releases come oldest first.
    pub(super) fn record(&mut self, name: &str, schema: &Value, minor: u32) {
        let new = || Definition { minors: minor..=minor, properties: BTreeMap::new() };
        let definition = self.0.entry(name.to_owned()).or_insert_with(new);
        definition.minors = *definition.minors.start()..=minor;
        for (key, property) in entries(&schema["properties"]) {
            let first = definition.properties.get(key).map_or(minor, |known| *known.minors.start());
            let reference = property["$ref"].as_str().or(property["items"]["$ref"].as_str());
            // The server ignores the `status` of a manifest, and the schema in a CRD is partly decoded leniently.
            let is_followed = key != "status" && !name.ends_with("JSONSchemaProps");
            let inner = reference.filter(|_| is_followed).map(|reference| reference.trim_start_matches("#/").into());
            definition.properties.insert(key.clone(), Property { minors: first..=minor, inner });
        }
    }

    pub(super) fn table(&self, releases: &Releases) -> String {
        let changed = self.changed_definitions();
        // A list's items are objects, and are judged as such.
        let kinds = releases.kinds().into_iter().filter(|(kind, _)| !kind.kind.ends_with("List"));
        let mut lines = BTreeSet::new();
        let mut pending = Vec::new();
        for (kind, name) in kinds.filter(|(_, name)| changed.contains(name)) {
            lines.insert(format!("@{} {}\t{name}\n", kind.api_version(), kind.kind));
            pending.push(name);
        }
        while let Some(name) = pending.pop() {
            let definition = &self.0[name];
            let (mut line, mut inner_names) = (name.to_owned(), Vec::new());
            for (key, property) in &definition.properties {
                let inner = property.inner.as_deref().filter(|inner| changed.contains(inner));
                if inner.is_some() || property.minors != definition.minors {
                    line += format!("\t{key} {} {}", range(property, definition), inner.unwrap_or_default()).trim_end();
                    inner_names.extend(inner);
                }
            }
            if lines.insert(line + "\n") {
                pending.extend(inner_names);
            }
        }
        lines.into_iter().collect()
    }

    /// Those with a field that came or went, in themselves or further down.
    fn changed_definitions(&self) -> BTreeSet<&str> {
        let mut changed = BTreeSet::new();
        loop {
            let count = changed.len();
            for (name, definition) in &self.0 {
                let is_changed = |property: &Property| {
                    property.minors != definition.minors
                        || property.inner.as_deref().is_some_and(|inner| changed.contains(inner))
                };
                if definition.properties.values().any(is_changed) {
                    changed.insert(name.as_str());
                }
            }
            if changed.len() == count {
                return changed;
            }
        }
    }
}

/// `FIRST..REMOVED`, without an end that is the definition's own.
fn range(property: &Property, definition: &Definition) -> String {
    let (first, last) = (*property.minors.start(), *property.minors.end());
    let introduced = if first > *definition.minors.start() { first.to_string() } else { String::new() };
    let removed = if last < *definition.minors.end() { (last + 1).to_string() } else { String::new() };
    format!("{introduced}..{removed}")
}
