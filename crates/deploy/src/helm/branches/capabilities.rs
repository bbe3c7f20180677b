//! `.Capabilities`. The cluster is not known, but it is taken to be plain Kubernetes of a release that is still in use.

use yamlens_gotemplate::{Data, Runtime, Text, Value, ValueId};

use crate::helm::inputs::API_VERSIONS_TYPE;
use crate::helm::top_objects::mapping;

/// No chart is taken to be installed on a release before Kubernetes 1.25.
const OLDEST_RELEASE: (u64, u64) = (1, 25);

/// Marks the unknown text that is the cluster's version, wherever a chart hands it.
pub(super) fn version_id() -> ValueId {
    ValueId::root("KubeVersion")
}

/// The proof of a fix has to hold on any cluster, so an audit is told nothing.
pub(super) fn capabilities<'a>(runtime: &mut Runtime<'a>) -> Value<'a> {
    if runtime.is_audited() {
        return Value::UNKNOWN;
    }
    let version = Value::derived(Data::Unknown, Some(version_id()));
    let parts = [
        ("Version", &version),
        ("GitVersion", &version),
        ("String", &version),
        ("Major", &Value::UNKNOWN),
        ("Minor", &Value::UNKNOWN),
    ];
    let kube_version = mapping(parts.map(|(name, part)| (name, part.clone())), runtime);
    let parts = [
        ("KubeVersion", kube_version),
        ("APIVersions", Value::UNKNOWN.typed(API_VERSIONS_TYPE)),
        ("HelmVersion", Value::UNKNOWN),
    ];
    mapping(parts, runtime)
}

/// `.Capabilities.APIVersions.Has`.
pub(super) fn has_api(name: &str) -> Option<bool> {
    name.contains(".openshift.io").then_some(false)
}

/// `semverCompare` for the cluster's version, where every release in use gives the same answer.
pub(super) fn compare_version(constraint: &str, version: &Value<'_>) -> Option<bool> {
    let is_marked =
        |text: &Text<'_>| matches!(&text.marks[..], [only] if only.input().is_some_and(|(id, _)| id == version_id()));
    if version.origin != Some(version_id()) && !version.as_text().is_some_and(is_marked) {
        return None;
    }
    let (sign, bound) = constraint.trim().split_at(constraint.trim().find(|c: char| c.is_ascii_digit())?);
    let mut numbers = bound.split(['.', '-']).map(str::parse::<u64>);
    let is_one_bound = !bound.contains([' ', ',', '|']);
    let is_past = is_one_bound && (numbers.next()?.ok()?, numbers.next()?.ok()?) < OLDEST_RELEASE;
    match sign.trim_end_matches([' ', 'v']) {
        ">=" | ">" | "^" if is_past => Some(true),
        "<=" | "<" if is_past => Some(false),
        _ => None,
    }
}
