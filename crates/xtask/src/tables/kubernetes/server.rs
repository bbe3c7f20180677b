//! Asks a real API server what it declares, and what it has against an object.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};

use super::short_name;
use crate::cluster::Cluster;
use crate::tables::{entries, items};

/// Every API and feature is turned on, so that no field is dropped before it is validated.
const FLAGS: [&str; 2] = ["--runtime-config=api/all=true", "--feature-gates=AllAlpha=true,AllBeta=true"];

pub(super) struct Server {
    cluster: Cluster,
    /// Its own OpenAPI definitions, which unlike the published ones have enums and defaults.
    pub(super) definitions: BTreeMap<String, Value>,
    /// By the name of the definition.
    pub(super) resources: BTreeMap<String, Resource>,
}

/// A kind that can be created.
pub(super) struct Resource {
    path: String,
    api_version: String,
    kind: String,
}

/// One complaint about an object, without the parts that differ from run to run.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cause {
    field: String,
    pub(super) reason: String,
    /// The string that is refused, if the message quotes one.
    pub(super) value: Option<String>,
}

impl Server {
    pub(super) fn start() -> Result<Self> {
        let cluster = Cluster::start(&FLAGS)?;
        let (mut definitions, mut resources) = (BTreeMap::new(), BTreeMap::new());
        let index = cluster.get("/openapi/v3")?;
        let is_version = |path: &str| path == "api/v1" || (path.starts_with("apis/") && path.split('/').count() == 3);
        for (version, _) in entries(&index["paths"]).into_iter().filter(|(path, _)| is_version(path)) {
            let document = cluster.get(&format!("/openapi/v3/{version}"))?;
            let schemas = entries(&document["components"]["schemas"]);
            definitions.extend(schemas.into_iter().map(|(name, schema)| (short_name(name), schema.clone())));
            let paths = entries(&document["paths"]);
            resources.extend(paths.into_iter().filter_map(|(path, methods)| resource(path, &methods["post"])));
        }
        Ok(Self { cluster, definitions, resources })
    }

    /// What the server has against creating `object`. Nothing is stored.
    pub(super) fn causes(&self, resource: &Resource, mut object: Value) -> Result<BTreeSet<Cause>> {
        object["apiVersion"] = json!(resource.api_version);
        object["kind"] = json!(resource.kind);
        object["metadata"]["name"] = json!("sample");
        let answer = self.cluster.post(&format!("{}?dryRun=All", resource.path), &object)?;
        if answer["kind"] != "Status" {
            return Ok(BTreeSet::new());
        }
        let listed = items(&answer["details"]["causes"]);
        Ok(if listed.is_empty() { BTreeSet::from([cause(&answer)]) } else { listed.iter().map(cause).collect() })
    }
}

/// The resource that a `POST` to `path` creates, unless that is a subresource.
fn resource(path: &str, post: &Value) -> Option<(String, Resource)> {
    let (_, name) = post["requestBody"]["content"]["*/*"]["schema"]["$ref"].as_str()?.rsplit_once('/')?;
    let kind: super::releases::Kind = serde_json::from_value(post["x-kubernetes-group-version-kind"].clone()).ok()?;
    let resource =
        Resource { path: path.replace("{namespace}", "default"), api_version: kind.api_version(), kind: kind.kind };
    (!path.contains("{name}")).then(|| (short_name(name), resource))
}

fn cause(cause: &Value) -> Cause {
    let text = |key: &str| cause[key].as_str().unwrap_or_default();
    let quoted =
        ["Invalid value: \"", "Unsupported value: \""].iter().find_map(|start| text("message").strip_prefix(start));
    Cause {
        field: text("field").to_owned(),
        reason: text("reason").to_owned(),
        value: quoted.and_then(|rest| rest.split_once('"')).map(|(value, _)| value.to_owned()),
    }
}
