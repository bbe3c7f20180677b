use yamlens_deploy::graph::Deployment;
use yamlens_deploy::rendered::FluxFailure;
use yamlens_model::finding::Advice;
use yamlens_model::value::{FileRange, VariableSource};
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_workspace::Lookup;

use super::{changed_by_flux, missing_file};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "build-failure",
    summary: "Kustomize, Flux or Argo CD gives up on a deployment.",
    why: "Nothing of that deployment reaches the cluster then. Common causes are an object that is listed twice, a\n\
          generator that merges into nothing, and a values file in a folder that Flux applies whole.",
    example: [
        "app.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  interval: 1h\n  prune: true\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild: {substitute: {cluster-name: north}}\n",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  interval: 1h\n  prune: true\n  sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild: {substitute: {cluster_name: north}}\n",
    ],
    traits: &[Trait::JudgesBuild],
    checks: &[],
};

pub(super) fn of_flux(
    failure: &FluxFailure,
    at: &FileRange,
    deployment: &Deployment,
    lookup: &Lookup<'_>,
) -> Option<Finding> {
    let report = |severity: Severity, statement: String| Finding::new(RULE.name, severity, at.span.clone(), statement);
    let deployment = deployment.described();
    Some(match failure {
        FluxFailure::MissingPath { written, path } => return missing_file::report(written, path, at, "Flux", lookup),
        FluxFailure::IgnoredPath => report(
            Severity::Warning,
            "the source's `ignore` or a `.sourceignore` leaves out the kustomization in this folder, so Flux does not get it"
                .into(),
        ),
        FluxFailure::NotAnObject => {
            let statement = format!("{deployment} applies every YAML file in this folder, and this is no Kubernetes object");
            let cure = "Add a `kustomization.yaml` that lists the manifests, or name this file in `.sourceignore`";
            report(Severity::Error, statement).rejected_by("Flux").with_advice(Advice::Sentence(cure.into()))
        }
        FluxFailure::VariableName { name } => {
            let statement = format!("{} is a variable of {deployment}, whose names have only letters, digits and `_`", code(name));
            report(Severity::Error, statement).rejected_by("Flux")
        }
        FluxFailure::BadReference { by, written, is_sure } => {
            let severity = if *is_sure { Severity::Error } else { Severity::Warning };
            changed_by_flux::unparsed(by, written, at, severity, lookup)
        }
        // A variable that is not set has its own finding.
        FluxFailure::NotYaml(filled) if filled.variables.iter().any(|it| it.source == VariableSource::Unset) => return None,
        FluxFailure::NotYaml(substitution) => changed_by_flux::not_yaml(substitution, at, lookup),
    })
}
