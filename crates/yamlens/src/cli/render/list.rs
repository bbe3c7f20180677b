//! `yamlens render --list`: the deployments of a workspace, each under the one that declares it.

use std::collections::HashMap;
use std::path::Path;

use serde_json::{Value as Json, json};
use yamlens_analysis::printable;
use yamlens_deploy::graph::{self, Deployment};
use yamlens_model::wording::counted;
use yamlens_workspace::Lookup;

use super::output::Places;
use crate::cli::TextOrJson;

struct Row {
    depth: usize,
    kind: &'static str,
    /// With its namespace. A root goes by its path alone.
    name: Option<String>,
    path: String,
    line: usize,
    /// The path of its root.
    cluster: String,
    objects: usize,
    state: &'static str,
}

pub(super) fn deployments(within: &Path, format: TextOrJson, cwd: &Path, lookup: &Lookup<'_>) -> String {
    let folder = if within.is_dir() { within } else { within.parent().unwrap_or(within) };
    let graph = graph::graph(folder, lookup);
    let is_wanted = |it: &&Deployment| it.transforms() && graph::written_at(it, lookup).file.starts_with(within);
    let wanted: Vec<&Deployment> = graph.deployments.iter().filter(is_wanted).collect();

    let mut by_parent: HashMap<Option<&Deployment>, Vec<&Deployment>> =
        wanted.iter().map(|it| (Some(*it), Vec::new())).collect();
    for deployment in wanted.iter().rev() {
        let parent = deployment.ancestors().find(|above| by_parent.contains_key(&Some(above)));
        by_parent.entry(parent).or_default().push(deployment);
    }
    let mut pending: Vec<(usize, &Deployment)> =
        by_parent.get(&None).into_iter().flatten().map(|it| (0, *it)).collect();
    let (mut rows, mut places) = (Vec::new(), Places::new(cwd, lookup));
    while let Some((depth, deployment)) = pending.pop() {
        pending.extend(by_parent[&Some(deployment)].iter().map(|child| (depth + 1, *child)));
        rows.push(Row::of(deployment, depth, &mut places, lookup));
    }
    match format {
        TextOrJson::Text => rows.iter().map(Row::as_text).collect(),
        TextOrJson::Json => {
            format!("{:#}\n", json!({ "deployments": rows.iter().map(Row::as_json).collect::<Vec<_>>() }))
        }
    }
}

impl Row {
    fn of(deployment: &Deployment, depth: usize, places: &mut Places<'_>, lookup: &Lookup<'_>) -> Self {
        let rendered = graph::rendered(deployment, lookup);
        let (path, region) = places.of(&graph::written_at(deployment, lookup));
        let cluster = places.path(&deployment.root().path());
        let name = match deployment {
            Deployment::Root(_) => None,
            Deployment::Declared(it) if it.id.namespace.is_empty() => Some(it.id.name.to_string()),
            Deployment::Declared(it) => Some(format!("{}/{}", it.id.namespace, it.id.name)),
        };
        let state = if !rendered.failures.is_empty() {
            "fails"
        } else if rendered.is_partial() {
            "partial"
        } else {
            "complete"
        };
        Self {
            depth,
            kind: deployment.label(),
            name,
            path,
            line: region.line,
            cluster,
            objects: rendered.objects.len(),
            state,
        }
    }

    fn as_text(&self) -> String {
        let Self { depth, kind, path, line, objects, state, .. } = self;
        let name = self.name.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let objects = counted(*objects, "object");
        let line = format!("{}{kind}{name} ({path}:{line}): {objects}, {state}", "  ".repeat(*depth));
        format!("{}\n", printable(&line))
    }

    fn as_json(&self) -> Json {
        let Self { depth, kind, name, path, line, cluster, objects, state } = self;
        json!({ "kind": kind, "name": name, "path": path, "line": line, "cluster": cluster, "depth": depth, "objects": objects, "state": state })
    }
}
