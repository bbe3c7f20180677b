//! Intrinsic functions and macros, which stand for values that are not in the text.

use yamlens_model::path::{Path, Step};
use yamlens_syntax::{Kind, Node};

use crate::candidate::RECOGNISED_WITHIN;

/// Amazon's own transforms, which leave other resources as they are.
const KNOWN_TRANSFORMS: [&str; 3] = ["AWS::Serverless-", "AWS::LanguageExtensions", "AWS::SecretsManager-"];

/// The intrinsic function that a step goes into the arguments of, by its short tag or by its long key.
pub(super) fn function(step: &Step<'_>) -> Option<String> {
    let long = step.key.as_deref().and_then(|key| if key == "Ref" { Some(key) } else { key.strip_prefix("Fn::") });
    long.map(str::to_owned).or_else(|| short_name(step.collection))
}

fn short_name(node: Node<'_>) -> Option<String> {
    node.tag().filter(|tag| !tag.starts_with("!!")).map(|tag| tag[1..].to_owned())
}

/// Tools that prepare a template have functions of their own, such as `Rain::Embed`.
pub(super) fn is_function_key(key: &str) -> bool {
    key == "Ref" || key.contains("::")
}

/// Whether a node calls a function, in its short form or its long one.
pub(super) fn is_call(node: Node<'_>) -> bool {
    let first_key = || node.children().next().and_then(|entry| entry.key);
    short_name(node).is_some() || first_key().is_some_and(|key| is_function_key(&key.text()))
}

/// Whether the value of a call is one of its own arguments, which then has the type of the field.
pub(super) fn is_choice(call: Node<'_>) -> bool {
    short_name(call).map_or_else(|| call.get_within(1, "Fn::If").is_some(), |name| name == "If")
}

/// Whether a template names a macro that may make anything of it.
pub(super) fn has_macro(template: Node<'_>) -> bool {
    let Some(transform) = template.get_within(RECOGNISED_WITHIN, "Transform") else { return false };
    let is_known = |name: Node<'_>| KNOWN_TRANSFORMS.iter().any(|known| name.text().starts_with(known));
    match transform.kind() {
        Kind::Sequence => !transform.children().all(|item| is_known(item.value)),
        _ => !is_known(transform),
    }
}

/// Whether a macro or a module tool gets the value at `path` before the service does.
pub(super) fn is_rewritten(path: Path<'_>) -> bool {
    let has = |mapping: Node<'_>, key| mapping.get_within(RECOGNISED_WITHIN, key).is_some();
    let is_prepared = |template: Node<'_>| has_macro(template) || has(template, "Modules") || has(template, "Rain");
    let mut mappings = path.0.iter().skip(2).map(|step| step.collection).chain(path.value());
    let is_module = |mapping: Node<'_>| mapping.get_within(RECOGNISED_WITHIN, "Type").is_some_and(is_call);
    path.0.first().is_some_and(|top| is_prepared(top.collection))
        || mappings.any(|mapping| has(mapping, "Fn::Transform"))
        || path.0.get(2).is_some_and(|step| is_module(step.collection))
}

/// Whether a step goes into the arguments of a loop, the third of which holds what is repeated.
pub(super) fn is_loop(step: &Step<'_>) -> bool {
    step.key.as_deref().is_some_and(|key| key.starts_with("Fn::ForEach::"))
}
