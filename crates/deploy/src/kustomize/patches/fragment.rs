//! What a patch would put into an object that is not at hand.

use std::sync::Arc;

use yamlens_model::value::{Content, Entries, Step, Value};

use super::json::{Action, Operation, steps};
use crate::edit::{self, written};
use crate::kustomize::fields::Fields;

pub(super) fn of_merge_patch(patch: &Arc<Value>, target: Option<&Value>) -> Option<Arc<Value>> {
    let mut fragment = additions(patch)?;
    if target.is_some() {
        // With a target, the patch's own name means nothing.
        edit::remove(&mut fragment, &["metadata", "name"]);
        edit::remove(&mut fragment, &["metadata", "namespace"]);
        edit::metadata_as_text(&mut fragment, "labels");
    }
    edit::metadata_as_text(&mut fragment, "annotations");
    match target {
        Some(target) => with_type(fragment, target),
        None => Some(fragment),
    }
}

pub(super) fn of_operation(operation: &Operation<'_>, target: &Value) -> Option<Arc<Value>> {
    let (Action::Add(value) | Action::Replace(value)) = &operation.action else { return None };
    let mut origin = operation.path.origin.clone();
    origin.key = Some(origin.span.clone());
    let steps = steps(operation.path);
    let mut fragment = operation.placed(value.clone());
    for (index, step) in steps.iter().enumerate().rev() {
        let is_in_mapping =
            index == 0 || matches!(&*steps[index - 1], "data" | "stringData" | "labels" | "annotations");
        fragment = if !is_in_mapping && (step == "-" || step.parse::<isize>().is_ok()) {
            edit::list(vec![fragment], &origin)
        } else {
            Value::new(Content::Map(Entries::from_iter([(step.as_str().into(), fragment)])), origin.clone())
        };
    }
    edit::metadata_as_text(&mut fragment, "annotations");
    with_type(fragment, target)
}

/// A part of a patch without its directives and what it deletes.
fn additions(value: &Arc<Value>) -> Option<Arc<Value>> {
    let content = match &value.content {
        Content::Null => return None,
        Content::Map(_) if value.text_at("$patch") == Some("delete") => return None,
        Content::Map(entries) if entries.len() == 1 && entries.contains_key("$patch") => return None,
        Content::Map(entries) => {
            let fields = entries.iter().filter(|(key, _)| !key.starts_with('$'));
            Content::Map(fields.filter_map(|(key, child)| Some((key.clone(), additions(child)?))).collect())
        }
        Content::List(items) => Content::List(items.iter().filter_map(additions).collect()),
        _ if value.spelling.is_some() => return Some(edit::with_step(value.clone(), Step::MayInheritQuotes)),
        _ => return Some(value.clone()),
    };
    Some(value.with_content(content))
}

/// Gives a fragment the type that its target and its own head tell. `None` if they tell none.
fn with_type(mut fragment: Arc<Value>, target: &Value) -> Option<Arc<Value>> {
    let is_literal = |value: &&Arc<Value>| written(value).chars().all(|c| c.is_alphanumeric() || "-.".contains(c));
    let [group, version, kind] = ["group", "version", "kind"].map(|name| target.field(name).filter(is_literal));
    let own_kind = fragment.at("kind").cloned();
    let kind = kind.cloned().or(own_kind.clone())?;
    match (group.map(|group| written(group)), version) {
        (Some(group), Some(version)) => {
            let api_version = edit::text(&format!("{group}/{}", written(version)), &version.origin);
            edit::set(&mut fragment, &["apiVersion"], api_version);
        }
        _ if own_kind.is_some_and(|own| written(&own) == written(&kind)) => {}
        // Its kind may only share its name with a built-in one.
        (Some(group), None) if group.contains('.') && !group.ends_with(".k8s.io") => return None,
        _ => edit::remove(&mut fragment, &["apiVersion"]),
    }
    edit::set(&mut fragment, &["kind"], kind);
    fragment.entries().is_some().then_some(fragment)
}
