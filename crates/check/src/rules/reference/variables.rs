//! `$(NAME)` in a container. Kubernetes leaves it as it is, without a word, if no earlier variable has that name.

use std::sync::Arc;

use yamlens_deploy::references::{MemberUse, Target};
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::value::Value;
use yamlens_model::wording::code;
use yamlens_workspace::Lookup;

use super::unresolved_reference::RULE;
use super::wording::{linked, quoted, replacing, slips_between, warning};
use super::{Case, Shares};

/// Kubernetes and its webhooks add variables with these in their names.
const INJECTED: [&str; 7] =
    ["_SERVICE_HOST", "_SERVICE_PORT", "_PORT_", "KUBERNETES_", "AWS_", "OTEL_", "JOB_COMPLETION"];

pub(super) fn check(used: &MemberUse, container: &Target, case: &Case<'_>, lookup: &Lookup<'_>, shares: &mut Shares) {
    let (Some(name), file) = (used.name.name.known(), used.name.at().file) else { return };
    let written = format!("$({name})");
    if let Some(variable) = container.members.find(used.kind, &used.name.name) {
        if case.reference.object().is_some_and(|holder| is_set_later(&holder.value, &used.name.value, name)) {
            let statement =
                format!("{} stays as it is, because {} is set after this variable", code(&written), code(name));
            let finding = warning(&RULE, &used.name, statement).with_advice(Advice::Clause("move it up".into()));
            shares.report(file, linked(finding, file, variable.name.at(), RelatedKind::Variable));
        }
        return;
    }
    let near = container.members.all.iter().map(|member| &member.name.name);
    let near = near.into_iter().find(|other| other.known().and_then(|other| slips_between(name, other)) == Some(1));
    // In a container with no variables at all, it is more likely for a pipeline to fill in.
    let would_be_seen = container.members.is_complete && !container.members.all.is_empty();
    if INJECTED.iter().any(|part| name.contains(part)) || !(would_be_seen || near.is_some()) {
        return;
    }
    let statement = format!(
        "{} stays as it is, because the container {} has no such variable",
        code(&written),
        quoted(&container.name.name)
    );
    let finding = warning(&RULE, &used.name, statement).suggesting(near.and_then(|near| near.known()));
    shares.report(file, finding.with_fixes(near.and_then(|near| replacing(&used.name, near, lookup))));
}

/// Whether a text is the value of an item of `env`, and only a later item has the name.
fn is_set_later(holder: &Arc<Value>, text: &Arc<Value>, name: &str) -> bool {
    holder.descendants().any(|container| {
        let env = container.items_at("env");
        let user = env.iter().position(|item| item.get("value").is_some_and(|value| Arc::ptr_eq(value, text)));
        let setter = env.iter().position(|item| item.text_at("name") == Some(name));
        user.zip(setter).is_some_and(|(user, setter)| user < setter) && container.at("envFrom").is_none()
    })
}
