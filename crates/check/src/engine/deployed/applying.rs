//! What may save an object on its way to the API server: an overlay elsewhere, or the tool that applies it.

use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::rendered::{Object, Rendered};
use yamlens_model::value::Value;
use yamlens_model::{Caveat, Finding};
use yamlens_workspace::Lookup;

use crate::Trait;

/// Adds the caveat to a finding about `object`. It rests on more than that object, so it is no part of its verdict.
pub(super) fn qualified(
    mut finding: Finding,
    object: &Object,
    rendered: &Rendered,
    deployment: &Deployment,
    lookup: &Lookup<'_>,
) -> Finding {
    match deployment {
        Deployment::Root(Root::Overlay(_)) if awaits_namespace(&finding, object, rendered) => {
            finding.add_caveat(Caveat::MayBeBase);
        }
        Deployment::Declared(declaration) if Trait::StrayField.holds_for(&finding) => {
            let (tool, declaring) = (declaration.id.tool(), graph::declaring_object(declaration, lookup));
            if declaring.is_some_and(|declaring| tool.drops_unknown_fields(object, &declaring)) {
                finding.consequence = None;
                finding.add_caveat(Caveat::FieldDropped(tool.label()));
            }
        }
        _ => {}
    }
    finding
}

/// Whether a finding is about a binding's subject without a namespace, whose account has none in the same build. That
/// is how a base is written: Kustomize gives both the namespace of whichever kustomization takes it in.
fn awaits_namespace(finding: &Finding, binding: &Object, rendered: &Rendered) -> bool {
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
