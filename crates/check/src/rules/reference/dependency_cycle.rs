use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_deploy::references::{Cluster, Written};
use yamlens_model::value::Value;

use super::Shares;
use super::wording::{quoted, warning};
use crate::Rule;

pub(super) const RULE: Rule = Rule {
    name: "dependency-cycle",
    summary: "Flux Kustomizations or HelmReleases depend on each other in a circle.",
    why: "Each waits until the next is ready, so Flux applies none of them. One entry of each circle is marked.",
    example: [
        "app.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: shop\nspec:\n  interval: 1h\n  prune: true\n  path: ./shop\n  sourceRef: {kind: GitRepository, name: apps}\n  dependsOn: [{name: shop}]\n",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: shop\nspec:\n  interval: 1h\n  prune: true\n  path: ./shop\n  sourceRef: {kind: GitRepository, name: apps}\n  dependsOn: [{name: storage}]\n",
    ],
    traits: &[],
    checks: &[],
};

const MAX_NAMED: usize = 6;

/// An object, by its address.
type Node = *const Value;

pub(super) fn check(cluster: &Cluster, shares: &mut Shares) {
    let (mut order, mut edges) = (Vec::new(), FxHashMap::<Node, Vec<(Node, &Written)>>::default());
    for reference in cluster.references().filter(|reference| reference.kind.family == "delivery") {
        let (Some(holder), Some(name)) = (reference.object(), reference.name()) else { continue };
        // Of several with one name, each may be in a cluster of its own.
        if let [target] = cluster.find(reference).as_slice()
            && holder.doubt.is_none()
            && target.namespace == reference.namespace
        {
            order.push(Arc::as_ptr(&holder.value));
            edges.entry(Arc::as_ptr(&holder.value)).or_default().push((Arc::as_ptr(&target.object.value), name));
        }
    }
    // The search goes deep without recursion. A node on the path has its position there, and a finished one `None`.
    let mut seen: FxHashMap<Node, Option<usize>> = FxHashMap::default();
    for start in order {
        if seen.contains_key(&start) {
            continue;
        }
        seen.insert(start, Some(0));
        let mut path = vec![(start, 0)];
        while let Some((node, followed)) = path.last_mut() {
            let Some((next, name)) = edges.get(node).and_then(|edges| edges.get(*followed)) else {
                seen.insert(*node, None);
                path.pop();
                continue;
            };
            *followed += 1;
            match seen.get(next) {
                Some(Some(position)) => {
                    let circle = path[*position..].iter().map(|(node, followed)| edges[node][followed - 1].1);
                    shares.report(name.at().file, warning(&RULE, name, statement(name, circle)));
                }
                Some(None) => {}
                None => {
                    seen.insert(*next, Some(path.len()));
                    path.push((*next, 0));
                }
            }
        }
    }
}

/// `circle` has what `first` depends on, and so on, and ends with `first` again.
fn statement<'a>(first: &Written, circle: impl ExactSizeIterator<Item = &'a Written>) -> String {
    let length = circle.len();
    if length == 1 {
        return format!("{} depends on itself, so Flux never applies it", quoted(&first.name));
    }
    let mut names: Vec<String> = circle.take(MAX_NAMED).map(|name| quoted(&name.name)).collect();
    if length > MAX_NAMED {
        names.push("…".into());
    }
    format!("these depend on each other, so Flux applies none of them: {} → {}", quoted(&first.name), names.join(" → "))
}
