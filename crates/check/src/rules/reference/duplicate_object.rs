use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_deploy::references::{Cluster, Name, Source};
use yamlens_deploy::rendered::Object;
use yamlens_model::finding::{Advice, RelatedKind};
use yamlens_model::value::{Content, Value};
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_workspace::Lookup;

use super::wording::linked;
use super::{Cause, Shares};
use crate::Rule;

pub(super) const RULE: Rule = Rule {
    name: "duplicate-object",
    summary: "Two deployments of one cluster make the same object.",
    why: "If the two differ, each overwrites the other whenever it is reconciled, which is a warning. If they are equal, the\n\
          object is only deleted when either drops it, which is a hint. Encrypted values count as equal.\n\
          Nothing is said of namespaces and custom resource\n\
          definitions, or of an object with Flux's `ssa` annotation, since those are shared on purpose.",
    example: [
        "tools/settings.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings # as in another Flux Kustomization\n  namespace: shop\ndata: {mode: fast}\n",
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: tool-settings\n  namespace: shop\ndata: {mode: fast}\n",
    ],
    traits: &[],
    checks: &[],
};

/// Where Argo CD itself runs.
const OWN_CLUSTER: [&str; 2] = ["https://kubernetes.default.svc", "in-cluster"];

pub(super) fn check(cluster: &Cluster, lookup: &Lookup<'_>, shares: &mut Shares) {
    let mut makers = FxHashMap::default();
    for contents in &cluster.contents {
        // What a root makes is applied once by hand, and then taken over.
        let Source::Deployment(deployment @ Deployment::Declared(_)) = &contents.source else { continue };
        let Some(destination) = destination(deployment, lookup) else { continue };
        for object in contents.rendered.objects.iter().filter(|object| !is_shared(object)) {
            let is_known = |text: &&str| Name::parse(text).known().is_some();
            let is_cluster_wide = object.kind().starts_with("Cluster") && object.kind() != "Cluster";
            let namespace = if is_cluster_wide { Some("") } else { object.namespace() };
            let Some(id) = object.name().filter(is_known).zip(namespace.filter(is_known)) else { continue };
            match makers.entry((deployment.root(), destination.clone(), object.group(), object.kind(), id)) {
                Entry::Vacant(entry) => drop(entry.insert((deployment, object))),
                Entry::Occupied(entry) if entry.get().0 != deployment => {
                    report(*entry.get(), (deployment, object), shares)
                }
                Entry::Occupied(_) => {}
            }
        }
    }
}

/// The cluster that a deployment's objects go to, which is empty for the root's own. `None` if it is not known, or if
/// the deployment is switched off.
fn destination(deployment: &Deployment, lookup: &Lookup<'_>) -> Option<String> {
    let mut hops = String::new();
    for above in [deployment].into_iter().chain(deployment.ancestors()) {
        let Deployment::Declared(declaration) = above else { continue };
        let object = graph::declaring_object(declaration, lookup)?;
        if object.value.text_at("spec/suspend") == Some("true") || object.doubt.is_some() {
            return None;
        }
        let keys =
            ["spec/destination/server", "spec/destination/name", "spec/kubeConfig/secretRef/name", "spec/kubeConfig"];
        if let Some(named) = keys.iter().find_map(|keys| object.value.at(keys).filter(|it| it.text() != Some(""))) {
            let name = Name::of(named);
            let name = name.known()?;
            hops += if OWN_CLUSTER.contains(&name) { "" } else { name };
        }
    }
    Some(hops)
}

fn is_shared(object: &Object) -> bool {
    let annotations = object.value.at("metadata/annotations").and_then(|annotations| annotations.entries());
    let says_so =
        |key: &str| ["kustomize.toolkit.fluxcd.io/ssa", "helm.sh/hook", "argocd.argoproj.io/hook"].contains(&key);
    matches!(object.kind(), "Namespace" | "CustomResourceDefinition")
        || object.doubt.is_some()
        || annotations.is_some_and(|annotations| annotations.keys().any(|key| says_so(key)))
}

/// What is not known may be equal: SOPS gives one secret another text each time that it encrypts it.
fn are_known_to_differ(one: &Value, other: &Value, ignored_keys: &[&str]) -> bool {
    match (&one.content, &other.content) {
        (Content::Unknown(_), _) | (_, Content::Unknown(_)) => false,
        (Content::List(ones), Content::List(others)) => {
            ones.len() != others.len() || ones.iter().zip(others).any(|(a, b)| are_known_to_differ(a, b, &[]))
        }
        (Content::Map(ones), Content::Map(others)) => {
            let mut keys = ones.keys().chain(others.keys().filter(|key| !ones.contains_key(*key)));
            keys.any(|key| {
                !ignored_keys.contains(&&**key)
                    && ones.get(key).zip(others.get(key)).is_none_or(|(a, b)| are_known_to_differ(a, b, &[]))
            })
        }
        (one, other) => one != other,
    }
}

fn report(first: (&Deployment, &Object), second: (&Deployment, &Object), shares: &mut Shares) {
    let (Some(earlier), Some(name)) = (first.1.value.at("metadata/name"), second.1.value.at("metadata/name")) else {
        return;
    };
    let (severity, outcome) = match are_known_to_differ(&first.1.value, &second.1.value, &["metadata", "sops"]) {
        true => (Severity::Warning, "the two differ, so each overwrites the other"),
        false => (Severity::Hint, "it is deleted when either drops it"),
    };
    let statement = format!(
        "both {} and {} make the {} {}",
        first.0.described(),
        second.0.described(),
        second.1.kind(),
        code(name.text().unwrap_or_default())
    );
    let mut finding = Finding::new(RULE.name, severity, name.origin.span.clone(), statement);
    if earlier.origin.range() != name.origin.range() {
        finding = linked(finding, name.origin.file, earlier.origin.range(), RelatedKind::Conflict);
    }
    let finding = finding.with_advice(Advice::Clause(outcome.into()));
    // A file that both take is one mistake with all the others that they share. Two files are a mistake of their own.
    if severity == Severity::Warning && earlier.origin.range() == name.origin.range() {
        shares.report_among(Cause::Overlap(first.0.clone(), second.0.clone()), name.origin.file, finding);
    } else {
        shares.report(name.origin.file, finding);
    }
}
