//! The folder that the Flux Operator syncs. The operator makes the cluster's first Kustomization, so no file has that.

use std::sync::Arc;

use yamlens_model::value::Value;
use yamlens_workspace::{FileId, Lookup};

use super::kustomization::Plan;
use crate::index::{Input, SourcePath};
use crate::rendered::Rendered;

/// What a FluxInstance syncs, or the values of the chart that makes one, alone or in a HelmRelease.
pub(crate) fn synced_path(document: &Value) -> Option<SourcePath> {
    let sync = match document.text_at("kind") {
        Some("FluxInstance") => document.at("spec/sync"),
        Some("HelmRelease") => document.at("spec/values/instance/sync"),
        Some(_) => None,
        None => document.at("instance/sync"),
    }?;
    let path = sync.text_at("path").filter(|path| !path.contains(['$', '{']))?;
    Some(SourcePath::in_repository(sync.text_at("url").unwrap_or_default(), path))
}

pub(crate) fn inputs(folder: FileId, lookup: &Lookup<'_>) -> Vec<Input> {
    Plan::of_synced(folder, lookup).inputs(lookup)
}

pub(crate) fn build(folder: FileId, lookup: &Lookup<'_>) -> Arc<Rendered> {
    Arc::new(Plan::of_synced(folder, lookup).build(folder, lookup))
}
