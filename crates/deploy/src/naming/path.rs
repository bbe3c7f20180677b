//! The paths of the tables, such as `spec/rules[]/backendRefs[]`.

use std::sync::Arc;

use yamlens_model::value::{Content, Value};

use crate::rendered::Object;

/// The values at a path. `[]` goes through a list's items, `a|b` through both keys, and `a?b` through
/// the first that is there. A null counts as absent.
pub(crate) fn values_at<'a>(start: &'a Arc<Value>, path: &str) -> Vec<&'a Arc<Value>> {
    let mut found = Vec::new();
    walk(start, path, &mut |value| found.push(value), &mut false);
    found
}

/// Whether a value that is not known stands on the way, so that there may be more at the path.
pub(crate) fn is_hidden(start: &Arc<Value>, path: &str) -> bool {
    let mut is_hidden = false;
    walk(start, path, &mut |_| {}, &mut is_hidden);
    is_hidden
}

fn walk<'a>(value: &'a Arc<Value>, path: &str, visit: &mut dyn FnMut(&'a Arc<Value>), is_hidden: &mut bool) {
    if value.content == Content::Null {
        return;
    }
    if path.is_empty() {
        return visit(value);
    }
    *is_hidden |= value.entries().is_none();
    let (step, rest) = path.split_once('/').unwrap_or((path, ""));
    let step =
        step.split_once('?').map_or(step, |(first, other)| if value.at(first).is_some() { first } else { other });
    let keys = step.trim_end_matches("[]");
    for child in keys.split('|').filter_map(|key| value.get(key)) {
        if keys.len() == step.len() {
            walk(child, rest, visit, is_hidden);
        } else {
            *is_hidden |= !matches!(child.content, Content::List(_) | Content::Null);
            child.items().iter().for_each(|item| walk(item, rest, visit, is_hidden));
        }
    }
}

/// The containers of a pod's `spec`.
pub(crate) const CONTAINERS: &str = "containers|initContainers[]";

/// The kinds that run pods: their group, their name, and the path to the pod's `metadata` and `spec`.
pub(crate) const WORKLOADS: [(&str, &str, &str); 10] = [
    ("", "Pod", ""),
    ("", "ReplicationController", "spec/template"),
    ("apps", "Deployment", "spec/template"),
    ("apps", "StatefulSet", "spec/template"),
    ("apps", "DaemonSet", "spec/template"),
    ("apps", "ReplicaSet", "spec/template"),
    ("batch", "Job", "spec/template"),
    ("batch", "CronJob", "spec/jobTemplate/spec/template"),
    ("argoproj.io", "Rollout", "spec/template"),
    ("apps.openshift.io", "DeploymentConfig", "spec/template"),
];

pub(crate) fn pod_template(object: &Object) -> Option<&Arc<Value>> {
    let (.., path) = WORKLOADS.iter().find(|(group, kind, _)| *kind == object.kind() && is_in_group(object, group))?;
    values_at(&object.value, path).pop()
}

/// Workloads and Ingresses were once in the group `extensions`.
pub(crate) fn is_in_group(object: &Object, group: &str) -> bool {
    object.group() == group || (object.group() == "extensions" && matches!(group, "apps" | "networking.k8s.io"))
}
