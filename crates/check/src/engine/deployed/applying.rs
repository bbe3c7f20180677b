//! What a kustomization may leave to an overlay that is not in the workspace.

use yamlens_deploy::rendered::{Object, Rendered};
use yamlens_model::Finding;
use yamlens_model::value::Value;

use crate::Trait;

/// Whether a finding is about a binding's subject without a namespace, whose account has none in the same build. That
/// is how a base is written: Kustomize gives both the namespace of whichever kustomization takes it in.
pub(super) fn awaits_namespace(finding: &Finding, binding: &Object, rendered: &Rendered) -> bool {
    let is_marked = |subject: &Value| {
        let first = subject.entries().and_then(|entries| entries.values().next());
        first.is_some_and(|first| first.origin.key_range().span == finding.span)
    };
    let has_unplaced_account = |subject: &Value| {
        let mut accounts = rendered.objects.iter().filter(|it| it.kind() == "ServiceAccount");
        accounts.any(|account| account.name() == subject.text_at("name") && account.namespace().is_none())
    };
    let mut subjects = binding.value.items_at("subjects").iter();
    Trait::Absence.holds_for(finding)
        && subjects.any(|it| it.get("namespace").is_none() && is_marked(it) && has_unplaced_account(it))
}
