//! Picks the objects of a deployment that one file has a part in.

use rustc_hash::FxHashSet;
use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::rendered::{Object, Rendered};
use yamlens_deploy::{index, kustomize};
use yamlens_model::usage::Role;
use yamlens_model::value::{Step, Value};
use yamlens_workspace::{FileId, Lookup};

pub(super) fn objects<'a>(
    file: FileId,
    deployment: &Deployment,
    rendered: &'a Rendered,
    lookup: &Lookup<'_>,
) -> Vec<&'a Object> {
    let inputs = graph::inputs(deployment, lookup);
    let roles: Vec<Role> = inputs.iter().filter(|input| input.file == file).map(|input| input.role).collect();
    if roles.iter().any(|role| steers_all(*role, file, deployment)) {
        return rendered.objects.iter().collect();
    }
    let mut files = FxHashSet::from_iter([file]);
    if roles.contains(&Role::Kustomization) {
        let folder = FileId::new(file.parent().unwrap_or(&file));
        files.extend(index::inputs_of_folder(folder, lookup).iter().map(|input| input.file));
        // These add the templates of its `helmCharts`.
        files.extend(kustomize::build_folder(folder, lookup).objects.iter().map(|object| object.value.origin.file));
    }
    let has_part = |object: &&Object| object.value.descendants().any(|value| comes_from(value, &files));
    rendered.objects.iter().filter(has_part).collect()
}

/// Whether a file decides on objects in which none of its text shows, as a chart's values do.
fn steers_all(role: Role, file: FileId, deployment: &Deployment) -> bool {
    match role {
        Role::Declaration | Role::FluxKustomization | Role::Values { .. } | Role::ModuleCode | Role::Config => true,
        Role::Kustomization => {
            matches!(deployment, Deployment::Root(Root::Overlay(folder)) if file.parent() == Some(folder.path()))
        }
        Role::Chart => file.ends_with("Chart.yaml") || file.ends_with("values.yaml"),
        Role::ModuleInput { used, .. } => used.is_values,
        Role::Resource | Role::Patch | Role::Data | Role::Manifest => false,
    }
}

fn comes_from(value: &Value, files: &FxHashSet<FileId>) -> bool {
    let has_part = |step: &Step| match step {
        Step::Patched(at) | Step::Copied(at) | Step::Included(at) => files.contains(&at.file),
        Step::Printed(printing) => files.contains(&printing.at.file),
        Step::Replaced(other) | Step::MadeFrom(other) => comes_from(other, files),
        _ => false,
    };
    files.contains(&value.origin.file) || value.origin.steps().any(has_part)
}
