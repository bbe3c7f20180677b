//! What Flux makes of a Kustomization, and of a [`HelmRelease`].
//!
//! For a Kustomization, it adds its own settings to the kustomization in its `path` (`kustomization`), builds that once, and then fills in
//! `${NAME}` in each object and parses it again (`post_build`).

mod artifacts;
mod chart_source;
pub mod envsubst;
mod helm_release;
mod ignores;
mod kustomization;
pub(crate) mod operator;
mod post_build;
mod variables;

use std::sync::Arc;

use yamlens_model::usage::Role;

use crate::index::Input;
use crate::rendered::{Object, Rendered};
use crate::tool::{Declared, Tool};
pub use helm_release::HelmRelease;
use kustomization::Plan;
pub use variables::SetVariable;
use variables::Variables;
pub(crate) use variables::set_by;

pub struct Kustomization;

impl Tool for Kustomization {
    fn label(&self) -> &'static str {
        "Flux Kustomization"
    }

    fn declares(&self, object: &Object) -> bool {
        object.kind() == "Kustomization" && object.group() == "kustomize.toolkit.fluxcd.io"
    }

    fn inputs(&self, declared: &Declared<'_>) -> Vec<Input> {
        let plan = Plan::of(declared);
        if plan.folder.is_none() {
            return Vec::new();
        }
        let mut inputs = plan.inputs(declared.lookup);
        for variable in Variables::of(declared).iter().flat_map(|variables| variables.values.values()) {
            inputs.push(Input { file: variable.at.file, role: Role::Declaration });
        }
        inputs
    }

    /// The controller reads the labels to add its own, and gets none if any is not text.
    fn drops_bad_labels(&self) -> bool {
        true
    }

    /// The controller decodes the kinds that client-go knows into their Go types, roles apart, and applies those.
    fn drops_unknown_fields(&self, object: &Object, _declaration: &Object) -> bool {
        let version = object.value.text_at("apiVersion").unwrap_or_default();
        yamlens_schema::kubernetes(version, object.kind()).is_some()
            && !matches!(object.kind(), "Role" | "ClusterRole" | "CustomResourceDefinition" | "APIService")
    }

    fn build(&self, declared: &Declared<'_>) -> Arc<Rendered> {
        Arc::new(Plan::of(declared).build(declared.object.value.origin.file, declared.lookup))
    }

    fn finish(&self, built: Arc<Rendered>, declared: &Declared<'_>) -> Arc<Rendered> {
        post_build::apply(built, declared)
    }
}
