//! Finds the verbs, groups and resources in a role that are a near miss of a known one.
//!
//! Any word is allowed there, since any server may define its own. So a word that is merely unknown is let pass.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use yamlens_model::Finding;
use yamlens_model::path::Path;
use yamlens_model::wording::code;
use yamlens_schema::{BuiltInKind, catalogue};

use super::invalid_value::rewrite;
use super::judgement::{Authority, Judgement};
use super::layout::mark_of;
use super::selection::{Datum, Found, Selected, Selector, relocated};
use super::spelling::{is_same_word, nearest};
use super::unusable_value;
use crate::rules::Visit;

const VERBS: [&str; 15] = [
    "get",
    "list",
    "watch",
    "create",
    "update",
    "patch",
    "delete",
    "deletecollection",
    "approve",
    "attest",
    "bind",
    "escalate",
    "impersonate",
    "sign",
    "use",
];

const SUBRESOURCES: [&str; 14] = [
    "approval",
    "attach",
    "binding",
    "ephemeralcontainers",
    "eviction",
    "exec",
    "finalizers",
    "log",
    "metrics",
    "portforward",
    "proxy",
    "scale",
    "stats",
    "status",
];

/// Names that look like slips of those above, and are real.
const OTHER_SUBRESOURCES: [&str; 2] = ["finalize", "nodes/logs"];

/// The resources of each built-in group.
static RESOURCES: LazyLock<BTreeMap<&str, BTreeSet<String>>> = LazyLock::new(|| {
    let mut resources: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for kind in BuiltInKind::all().filter(|kind| !kind.kind.ends_with("List")) {
        let group = kind.api_version.split_once('/').map_or("", |(group, _)| group);
        resources.entry(group).or_default().insert(plural(kind.kind));
    }
    resources
});

static CUSTOM_GROUPS: LazyLock<Vec<&str>> = LazyLock::new(catalogue::groups);

fn plural(kind: &str) -> String {
    let name = kind.to_lowercase();
    match name.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if name.ends_with("ss") || name.ends_with("us") => name + "es",
        None if name.ends_with('s') => name,
        None => name + "s",
    }
}

pub(super) fn check(visit: &Visit<'_>, findings: &mut Vec<Finding>) {
    let [.., rules, _] = &visit.walker.steps[..] else { return };
    let is_role = || rules.collection.get_text("kind").is_some_and(|kind| kind == "Role" || kind == "ClusterRole");
    if !rules.is("rules") || visit.place.validation.is_none() || !is_role() {
        return;
    }
    visit.read_whole(visit.node);
    let groups = words(visit, Found::at(visit.node), "apiGroups/*");
    findings.extend(near_misses(visit, "verbs/*", "verb", meant_verb));
    findings.extend(near_misses(visit, "apiGroups/*", "API group", meant_group));
    findings.extend(near_misses(visit, "resources/*", "resource", |word| meant_resource(word, &groups)));
}

/// The texts at a path. One that is not known counts as `*`.
fn words<'a>(visit: &Visit<'a>, start: Found<'a>, path: &'a str) -> Vec<String> {
    let (selector, mut words) = (Selector::new(visit), Vec::new());
    selector.select(start, path, &mut Vec::new(), &mut |selected, _| match selected {
        Selected::Present(found) if let Datum::Text(word) = selector.datum(found.node) => words.push(word.into_owned()),
        Selected::Absent { .. } => {}
        Selected::Present(_) | Selected::Unknown => words.push("*".into()),
    });
    words
}

fn near_misses<'a>(
    visit: &Visit<'a>,
    path: &'a str,
    noun: &str,
    meant_by: impl Fn(&str) -> Option<String>,
) -> Vec<Finding> {
    let (selector, rule) = (Selector::new(visit), Found::at(visit.node));
    let mut findings = Vec::new();
    selector.select(rule, path, &mut Vec::new(), &mut |selected, trail| {
        let Selected::Present(found) = selected else { return };
        let Datum::Text(word) = selector.datum(found.node) else { return };
        let Some(meant) = meant_by(&word) else { return };
        // Beside the right word, a wrong one does no harm.
        if words(visit, rule, path).iter().any(|other| *other == meant || other == "*") {
            return;
        }
        let steps = [&visit.walker.steps[..], trail].concat();
        let Some(field) = &visit.place.field else { return };
        let Some(judgement) = Judgement::of(visit, &steps, found.node, Authority { field, is_schema: false }) else {
            return;
        };
        let Some(severity) = judgement.severity(judgement.strictness.values.evident) else { return };
        let statement = format!("in {}, Kubernetes has no {noun} {}", Path(&steps).shown(), code(&word));
        let finding = unusable_value::finding(severity, mark_of(found.node), &statement, "it grants nothing");
        let shown = if meant.is_empty() { "\"\"" } else { &meant };
        let fix = rewrite(found.node, &meant)
            .map(|fix| yamlens_model::Fix { title: format!("Write {}", code(shown)), ..fix });
        findings.push(relocated(finding.suggesting(Some(shown)).with_fixes(fix), found));
    });
    findings
}

fn meant_verb(word: &str) -> Option<String> {
    if VERBS.contains(&word) {
        return None;
    }
    // `set` and `find` may be another server's verbs, and `batch` too.
    let meant = nearest(word, VERBS)?;
    let begins_alike = word.chars().next().is_some_and(|first| meant.starts_with(first.to_ascii_lowercase()));
    if begins_alike { Some(meant.into()) } else { None }
}

fn meant_group(word: &str) -> Option<String> {
    let known = || RESOURCES.keys().chain(CUSTOM_GROUPS.iter()).copied();
    if word == "*" || RESOURCES.contains_key(word) || CUSTOM_GROUPS.contains(&word) {
        return None;
    }
    if matches!(word, "core" | "v1" | "core/v1") {
        return Some(String::new());
    }
    if let Some((group, _version)) = word.split_once('/') {
        return if group.contains('.') || RESOURCES.contains_key(group) { Some(group.into()) } else { None };
    }
    // A custom group has a dot, so a word without one can only stand for a built-in group.
    if !word.contains('.') {
        let is_first_part = |group: &&str| group.split('.').next() == Some(word);
        return nearest(word, RESOURCES.keys().copied())
            .or(RESOURCES.keys().copied().find(is_first_part))
            .map(String::from);
    }
    known().find(|group| super::custom_kind::is_misspelt_group(word, group)).map(String::from)
}

/// Only the resources of the built-in groups are all known.
fn meant_resource(word: &str, groups: &[String]) -> Option<String> {
    let sets: Vec<&BTreeSet<String>> = groups.iter().map(|group| RESOURCES.get(&**group)).collect::<Option<_>>()?;
    let (name, subresource) = word.split_once('/').map_or((word, None), |(name, rest)| (name, Some(rest)));
    let rest = &word[name.len()..];
    if name == "*" {
        return None;
    }
    if !RESOURCES.values().any(|resources| resources.contains(name)) {
        let own = || sets.iter().copied().flatten().map(String::as_str);
        let meant = own().find(|known| is_same_word(&plural(name), known)).or_else(|| nearest(name, own()))?;
        return Some(format!("{meant}{rest}"));
    }
    let subresource = subresource?;
    if SUBRESOURCES.contains(&subresource) || OTHER_SUBRESOURCES.iter().any(|other| [word, subresource].contains(other))
    {
        return None;
    }
    Some(format!("{name}/{}", nearest(subresource, SUBRESOURCES)?))
}
