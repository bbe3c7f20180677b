//! What is read from a package.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use yamlens_schema::{CustomResources, Field};

pub(super) struct Package {
    pub(super) name: String,
    pub(super) release: String,
    /// Whether it has all that the CRDs ask of a string or a number.
    pub(super) keeps_patterns: bool,
    pub(super) resources: Vec<Resource>,
}

/// One version of one kind.
#[derive(Deserialize)]
pub(super) struct Resource {
    pub(super) group: String,
    pub(super) version: String,
    pub(super) kind: String,
    /// As a CRD would have it.
    pub(super) schema: Value,
}

impl Resource {
    /// What it is called within its group.
    pub(super) fn name(&self) -> String {
        format!("{} {}", self.version, self.kind)
    }

    pub(super) fn api_version(&self) -> String {
        format!("{}/{}", self.group, self.version)
    }

    /// A status is left untyped. Authors do not write it, and it would be a third of the catalogue.
    pub(super) fn compile(&self) -> Result<Field> {
        let mut schema = self.schema.clone();
        schema["properties"]["status"] = json!({});
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|name| name != "status");
        }
        let mut resources = CustomResources::default();
        resources.add(&json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "spec": {
                "group": self.group,
                "names": {"kind": self.kind},
                "versions": [{"name": self.version, "schema": {"openAPIV3Schema": schema}}],
            },
        }));
        resources.get(&self.api_version(), &self.kind).with_context(|| format!("{} does not compile", self.kind))
    }
}

/// The schema of an object that takes any keys.
pub(super) fn open_object() -> Value {
    json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})
}
