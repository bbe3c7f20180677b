//! The folder that the Flux Operator syncs. The operator makes the cluster's first Kustomization, so no file has that.

use std::sync::Arc;

use yamlens_workspace::{FileId, Lookup};

use super::kustomization::Plan;
use crate::index::Input;
use crate::rendered::Rendered;

pub(crate) fn inputs(folder: FileId, lookup: &Lookup<'_>) -> Vec<Input> {
    Plan::of_synced(folder, lookup).inputs(lookup)
}

pub(crate) fn build(folder: FileId, lookup: &Lookup<'_>) -> Arc<Rendered> {
    Arc::new(Plan::of_synced(folder, lookup).build(folder, lookup))
}
