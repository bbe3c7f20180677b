//! Flux's variables: which ones a file is filled in with, and where a key is used as one.

use yamlens_deploy::flux::{SetVariable, envsubst};
use yamlens_deploy::graph::{self, Deployment};
use yamlens_model::Span;
use yamlens_model::file::parse_once;
use yamlens_model::usage::Role;
use yamlens_model::value::FileRange;
use yamlens_syntax::Node;
use yamlens_workspace::{FileId, Lookup, Query};

use crate::symbols::searched_text;

/// The variables of the Flux Kustomizations that build a file.
pub(crate) fn in_force(file: FileId, lookup: &Lookup<'_>) -> Vec<SetVariable> {
    let users = graph::users_of(file, lookup);
    // A declaration is filled in by its parent, and not by itself.
    let builders = users.iter().filter(|user| user.roles != [Role::Declaration]);
    builders.flat_map(|user| graph::variables(&user.deployment, lookup)).collect()
}

/// The variables of all Flux Kustomizations in the workspace that holds a file.
pub(crate) fn in_workspace(file: FileId, lookup: &Lookup<'_>) -> Vec<SetVariable> {
    let graph = graph::graph(file.parent().unwrap_or(&file), lookup);
    graph.deployments.iter().flat_map(|deployment| graph::variables(deployment, lookup)).collect()
}

/// The name in each `${NAME}` that a key fills in. `None` if the key sets no variable.
pub(crate) fn uses_of(key: &FileRange, lookup: &Lookup<'_>) -> Option<Vec<FileRange>> {
    let mut uses: Option<Vec<FileRange>> = None;
    for user in graph::users_of(key.file, lookup).iter() {
        for variable in graph::variables(&user.deployment, lookup).iter().filter(|variable| variable.at == *key) {
            uses.get_or_insert_default().extend(uses_in_deployment(&variable.name, &user.deployment, lookup));
        }
    }
    uses
}

fn uses_in_deployment(name: &str, deployment: &Deployment, lookup: &Lookup<'_>) -> Vec<FileRange> {
    let mut uses = Vec::new();
    for input in graph::inputs(deployment, lookup).iter().filter(|input| input.role != Role::Declaration) {
        let all = lookup.get(&UsesIn(input.file));
        let spans = all.iter().filter(|(used, _)| used == name);
        uses.extend(spans.map(|(_, span)| FileRange { file: input.file, span: span.clone() }));
    }
    uses
}

/// Each variable that a scalar uses, with the span of its name.
pub(crate) fn uses_in(leaf: Node<'_>) -> Vec<(String, Span)> {
    let (text, mut uses) = (leaf.written(), Vec::new());
    for outer in envsubst::references(text) {
        for reference in outer.with_inner().into_iter().filter(|reference| !reference.name.is_empty()) {
            let Some(distance) = text[reference.span.clone()].find(reference.name) else { continue };
            let start = leaf.span().start + reference.span.start + distance;
            uses.push((reference.name.to_owned(), start..start + reference.name.len()));
        }
    }
    uses
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct UsesIn(FileId);

impl Query for UsesIn {
    type Value = Vec<(String, Span)>;

    fn compute(&self, lookup: &Lookup<'_>) -> Self::Value {
        let Some(text) = searched_text(&self.0, lookup).filter(|text| text.contains("${")) else { return Vec::new() };
        parse_once(&text).segments().flat_map(|segment| segment.leaves()).flat_map(uses_in).collect()
    }
}
