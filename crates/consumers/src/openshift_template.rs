//! OpenShift's Templates, which hold Kubernetes objects under `objects`.

use yamlens_model::path::Path;
use yamlens_syntax::Node;

pub(crate) const API_VERSION: &str = "template.openshift.io/v1";

/// OpenShift 3 had all its kinds in `v1`, and `oc process` still takes that.
pub(crate) fn is_template(api_version: &str, kind: &str) -> bool {
    kind == "Template" && (api_version == API_VERSION || api_version == "v1")
}

/// The innermost Template into whose `objects` a path leads.
pub fn around(path: Path<'_>) -> Option<Node<'_>> {
    let mut holders = path.0.iter().rev().filter(|step| step.is("objects")).map(|step| step.collection);
    holders.find(|holder| is_template_node(*holder))
}

pub(crate) fn is_template_node(node: Node<'_>) -> bool {
    node.get_text("kind").zip(node.get_text("apiVersion")).is_some_and(|(kind, version)| is_template(&version, &kind))
}

/// Whether an object in a Template is one of OpenShift's own in `v1`, as its `RoleBinding` is. Kubernetes has no such kind.
pub(crate) fn has_legacy_kind(object: Node<'_>) -> bool {
    let is_in_v1 = object.get_text("apiVersion").is_some_and(|version| version == "v1");
    is_in_v1 && object.get_text("kind").is_some_and(|kind| yamlens_schema::kubernetes("v1", &kind).is_none())
}
