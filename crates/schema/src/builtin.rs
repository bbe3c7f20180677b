//! The embedded tables.

use crate::Field;
use crate::table::Table;

pub(crate) static KUBERNETES: Table = Table::new(include_str!("../tables/kubernetes.tsv"));
pub(crate) static KUSTOMIZATION: Table = Table::new(include_str!("../tables/kustomization.tsv"));
pub(crate) static CLOUDFORMATION: Table = Table::new(include_str!("../tables/cloudformation.tsv"));
pub(crate) static COMPOSE: Table = Table::new(include_str!("../tables/compose.tsv"));

/// A built-in Kubernetes kind.
pub fn kubernetes(api_version: &str, kind: &str) -> Option<Field> {
    KUBERNETES.root(&format!("{api_version} {kind}"))
}

/// The newest stable version of a built-in kind, for templates whose `apiVersion` is a placeholder.
pub fn kubernetes_kind(kind: &str) -> Option<Field> {
    kubernetes("*", kind)
}

/// Any Kubernetes object: `apiVersion`, `kind` and `metadata` are typed, and the rest is unknown.
pub fn kubernetes_object() -> Field {
    KUBERNETES.root("object").expect("the table has this root")
}

/// A kustomization.yaml, of kind Kustomization or Component.
pub fn kustomization() -> Field {
    KUSTOMIZATION.root("file").expect("the table has this root")
}

/// The `Properties` of a CloudFormation or SAM resource type, such as `AWS::S3::Bucket`.
pub fn cloudformation(resource_type: &str) -> Option<Field> {
    resource_type.contains("::").then(|| CLOUDFORMATION.root(resource_type))?
}

/// The `Globals` section of a SAM template.
pub fn sam_globals() -> Field {
    CLOUDFORMATION.root("Globals").expect("the table has this root")
}

/// A Compose file.
pub fn compose() -> Field {
    COMPOSE.root("file").expect("the table has this root")
}
