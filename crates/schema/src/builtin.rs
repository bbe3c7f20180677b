//! The embedded tables.

use std::sync::LazyLock;

use crate::model::{Field, Schema};
use crate::source::Source;

pub(crate) static KUBERNETES: LazyLock<Schema> =
    LazyLock::new(|| Schema::from_table(Source::Kubernetes, include_str!("../tables/kubernetes.tsv")));
static KUSTOMIZATION: LazyLock<Schema> =
    LazyLock::new(|| Schema::from_table(Source::Kustomize, include_str!("../tables/kustomization.tsv")));
static CLOUDFORMATION: LazyLock<Schema> =
    LazyLock::new(|| Schema::from_table(Source::CloudFormation, include_str!("../tables/cloudformation.tsv")));
static COMPOSE: LazyLock<Schema> =
    LazyLock::new(|| Schema::from_table(Source::Compose, include_str!("../tables/compose.tsv")));

static GITHUB: LazyLock<Schema> =
    LazyLock::new(|| Schema::from_table(Source::GitHubActions, include_str!("../tables/github.tsv")));

static PUBLISHED: LazyLock<Schema> =
    LazyLock::new(|| Schema::from_table(Source::Published, include_str!("../tables/tools.tsv")));
static DOCUMENTED: LazyLock<Schema> = LazyLock::new(|| {
    let mut schema = Schema::from_table(Source::Documented, include_str!("../tables/documented.tsv"));
    schema.metadata = kubernetes_object().property("metadata");
    schema
});

/// A built-in Kubernetes kind.
pub fn kubernetes(api_version: &str, kind: &str) -> Option<Field> {
    KUBERNETES.entry_point(&[api_version, " ", kind].concat())
}

/// The newest stable version of a built-in kind, for templates whose `apiVersion` is a placeholder.
pub fn kubernetes_kind(kind: &str) -> Option<Field> {
    kubernetes("*", kind)
}

/// Any Kubernetes object: `apiVersion`, `kind` and `metadata` are typed, and the rest is unknown.
pub fn kubernetes_object() -> Field {
    KUBERNETES.entry_point("object").expect("the table has this entry point")
}

/// A kustomization.yaml, of kind Kustomization or Component.
pub fn kustomization() -> Field {
    KUSTOMIZATION.entry_point("file").expect("the table has this entry point")
}

/// The `Properties` of a CloudFormation or SAM resource type, such as `AWS::S3::Bucket`.
pub fn cloudformation(resource_type: &str) -> Option<Field> {
    resource_type.contains("::").then(|| CLOUDFORMATION.entry_point(resource_type))?
}

/// The names of all CloudFormation and SAM resource types, in order.
pub fn cloudformation_types() -> &'static [&'static str] {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        CLOUDFORMATION.entry_points().map(|(name, _)| name).filter(|name| name.contains("::")).collect()
    });
    &NAMES
}

/// The `Globals` section of a SAM template.
pub fn sam_globals() -> Field {
    CLOUDFORMATION.entry_point("Globals").expect("the table has this entry point")
}

/// A Compose file.
pub fn compose() -> Field {
    COMPOSE.entry_point("file").expect("the table has this entry point")
}

/// A GitHub workflow. Its parser takes any scalar for a string, and a `${{ }}` expression in place of most values.
pub fn github_workflow() -> Field {
    GITHUB.entry_point("workflow").expect("the table has this entry point")
}

/// The action.yml of a GitHub action, which is read as a workflow is.
pub fn github_action() -> Field {
    GITHUB.entry_point("action").expect("the table has this entry point")
}

/// The file of a CI service or another tool, by the name of its consumer: `azure-pipelines`.
pub fn tool_file(name: &str) -> Option<Field> {
    PUBLISHED.entry_point(name).or_else(|| DOCUMENTED.entry_point(name))
}

/// A kind of OpenShift, its Operator Lifecycle Manager or Tekton, or a Gatekeeper constraint of any kind. No package has
/// their types.
pub fn documented_kind(api_version: &str, kind: &str) -> Option<Field> {
    let entry_point = |kind: &str| DOCUMENTED.entry_point(&[api_version, " ", kind].concat());
    entry_point(kind).or_else(|| entry_point("*"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found_parses_and_is_used() {
        for table in [&KUBERNETES, &KUSTOMIZATION, &CLOUDFORMATION, &COMPOSE, &GITHUB, &PUBLISHED, &DOCUMENTED] {
            table.assert_table_is_sound();
        }
    }
}
