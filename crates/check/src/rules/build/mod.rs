//! Rules about a build: what stops it, and what it does to a value on the way.
//!
//! The tools in the `deploy` crate say what has happened. These rules put it into words, and say how sure the harm is.

mod argo;
pub(crate) mod build_failure;
pub(crate) mod changed_by_flux;
mod helm_failure;
mod kustomize_failure;
mod missing_file;
mod release;
pub(crate) mod unmatched_patch;

use std::sync::Arc;

use yamlens_consumers::purpose::{Purpose, purpose_at};
use yamlens_deploy::graph::{self, Deployment, Root};
use yamlens_deploy::kustomize;
use yamlens_deploy::references::{ClusterId, cluster, is_left_aside};
use yamlens_deploy::rendered::{Cause, Failure, KustomizeFailure, Rendered};
use yamlens_model::endings::is_yaml_file;
use yamlens_model::finding::{LeadIn, RelatedKind};
use yamlens_model::usage::Role;
use yamlens_model::value::{FileRange, Reason, Step, Value};
use yamlens_model::{Finding, Severity};
use yamlens_workspace::{FileId, Lookup};

use super::syntax::not_checked;
use super::{Rule, Trait, reference};

pub(super) const RULES: &[&Rule] =
    &[&missing_file::RULE, &unmatched_patch::RULE, &build_failure::RULE, &changed_by_flux::RULE];

/// All that there is to say of a build, apart from its objects and its patches' targets.
pub fn findings(rendered: &Rendered, deployment: &Deployment, lookup: &Lookup<'_>) -> Vec<(FileId, Finding)> {
    let mut findings = Vec::new();
    // The file's own rules report such a fault, and know its fix.
    let is_malformed = |failure: &Failure| {
        matches!(failure.cause, Cause::Kustomize(KustomizeFailure::Malformed(_))) && is_yaml_file(&failure.at.file)
    };
    // The field that seems to be missing may be the one that is misspelt.
    let is_said = |failure: &Failure| match failure.cause {
        Cause::Kustomize(KustomizeFailure::MissingField(_)) => {
            rendered.failures.iter().any(|other| other.at.file == failure.at.file && is_malformed(other))
        }
        _ => is_malformed(failure),
    };
    if matches!(deployment, Deployment::Root(Root::Chart(_))) {
        findings = helm_failure::under_defaults(&rendered.failures);
    } else {
        for failure in rendered.failures.iter().filter(|failure| !is_said(failure)) {
            let Some(mut finding) = failure_finding(failure, deployment, lookup) else { continue };
            // Its entries have been commented out, along with whatever listed it.
            let is_emptied_leftover = matches!(failure.cause, Cause::Kustomize(KustomizeFailure::EmptyKustomization))
                && graph::usage(failure.at.file, lookup).is_leftover;
            if is_emptied_leftover || (Trait::MissingInput.holds_for(&finding) && is_out_of_use(deployment, lookup)) {
                finding.harm = Severity::Hint;
            }
            let depends_on_values = matches!(&failure.cause, Cause::Helm(cause) if cause.depends_on_values());
            if (depends_on_values || Trait::MissingInput.holds_for(&finding)) && has_blanks(deployment, lookup) {
                continue;
            }
            findings.push((failure.at.file, finding));
        }
    }
    findings.extend(changed_by_flux::all_unset(&rendered.unset_variables, lookup));
    for gap in rendered.gaps.iter().filter(|gap| gap.reason == Reason::TooLarge) {
        findings
            .push((gap.at.file, not_checked::report(gap.at.span.clone(), &format!("{} {}", gap.subject, gap.reason))));
    }
    findings.into_iter().map(|(file, finding)| in_checked_file(file, finding, deployment, lookup)).collect()
}

/// Whether a chart with only its defaults has declared it, and has printed nothing where the installer gives a value.
fn has_blanks(deployment: &Deployment, lookup: &Lookup<'_>) -> bool {
    let is_blank = |value: &Arc<Value>| value.text().is_some() && value.origin.steps().any(|it| *it == Step::LeftOpen);
    let is_declared_with_blanks = |deployment: &Deployment| {
        let Deployment::Declared(declaration) = deployment else { return false };
        let object = graph::declaring_object(declaration, lookup);
        object.is_some_and(|object| object.value.get("spec").is_some_and(|spec| spec.descendants().any(is_blank)))
    };
    matches!(deployment.root(), Root::Chart(_))
        && deployment.ancestors().chain([deployment]).any(is_declared_with_blanks)
}

fn is_suspended(deployment: &Deployment, lookup: &Lookup<'_>) -> bool {
    let Deployment::Declared(declaration) = deployment else { return false };
    graph::declaring_object(declaration, lookup).is_some_and(|object| object.value.is_true_at("spec/suspend"))
}

/// Whether it is suspended or kept as a record, the kustomization around its declaration no longer lists that, or it is
/// for Flux and no cluster has it.
fn is_out_of_use(deployment: &Deployment, lookup: &Lookup<'_>) -> bool {
    let cluster = cluster(ClusterId::of(deployment), lookup);
    let mut objects = cluster.contents.iter().flat_map(|contents| &contents.rendered.objects);
    is_suspended(deployment, lookup)
        || purpose_at(&cluster.id.path(), lookup) == Purpose::Record
        || (deployment.parent().is_some() && reference::is_switched_off(&cluster, lookup))
        || (is_left_aside(&cluster, lookup) && objects.any(|object| object.is_for_flux()))
}

/// `None` where something that cannot be seen is likely to prevent it.
pub fn failure_finding(failure: &Failure, deployment: &Deployment, lookup: &Lookup<'_>) -> Option<Finding> {
    match &failure.cause {
        Cause::Kustomize(cause) => kustomize_failure::finding(cause, &failure.at, lookup),
        Cause::Helm(cause) => Some(helm_failure::report(cause, &failure.at)),
        Cause::Argo(cause) => argo::report(cause, &failure.at, deployment, lookup),
        Cause::Release(cause) => release::report(cause, &failure.at, lookup),
        Cause::Flux(cause) => build_failure::of_flux(cause, &failure.at, deployment, lookup),
    }
}

/// A script or an `.env` file is not checked itself, so its finding goes to the entry that lists it.
fn in_checked_file(file: FileId, finding: Finding, deployment: &Deployment, lookup: &Lookup<'_>) -> (FileId, Finding) {
    let entry = if is_yaml_file(&file) { None } else { entry_for(file, deployment, lookup) };
    let Some(entry) = entry else { return (file, finding) };
    let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let moved = finding.copied_to(entry.span).with_lead_in(LeadIn::ListedFile(name));
    (entry.file, moved.related_to(Some(file.to_path_buf()), finding.span, RelatedKind::Occurrence))
}

fn entry_for(file: FileId, deployment: &Deployment, lookup: &Lookup<'_>) -> Option<FileRange> {
    graph::inputs(deployment, lookup)
        .iter()
        .filter(|input| matches!(input.role, Role::Kustomization | Role::FluxKustomization))
        .find_map(|input| {
            let documents = kustomize::documents(input.file, lookup);
            let listed = kustomize::listed(documents.values.first()?, FileId::new(input.file.parent()?));
            listed.into_iter().find(|entry| entry.path == file).map(|entry| entry.at)
        })
}
