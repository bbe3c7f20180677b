//! Puts into words why Argo CD gives up on an Application or an ApplicationSet.

use std::sync::Arc;

use yamlens_deploy::graph::Deployment;
use yamlens_deploy::rendered::ArgoFailure;
use yamlens_model::finding::{Advice, Caveat};
use yamlens_model::value::FileRange;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_workspace::Lookup;

use super::{build_failure, missing_file};
use crate::rules::object::spelling::nearest;

const ARGO: &str = "Argo CD";

pub(super) fn report(
    failure: &ArgoFailure,
    at: &FileRange,
    deployment: &Deployment,
    lookup: &Lookup<'_>,
) -> Option<Finding> {
    let report = |severity: Severity, statement: String| {
        Finding::new(build_failure::RULE.name, severity, at.span.clone(), statement).rejected_by(ARGO)
    };
    let cure = |words: &str| Advice::Sentence(words.into());
    Some(match failure {
        ArgoFailure::MissingFile { written, path } => return missing_file::report(written, path, at, ARGO, lookup),
        ArgoFailure::SeveralSourceTypes(first, second) => {
            report(Severity::Error, format!("a source has one type, but this one has both `{first}` and `{second}`"))
        }
        ArgoFailure::WrongSourceType { key, file } => {
            report(Severity::Warning, format!("this source has `{key}`, but its folder has no `{file}`"))
        }
        ArgoFailure::NotAnObject { is_on_main_branch } => {
            let statement = format!("{} applies this file, and this document has no `kind`", deployment.described());
            // Another branch may hold what has been rendered from this one.
            report(Severity::Error, statement)
                .with_caveat((!is_on_main_branch).then_some(Caveat::OtherRevision))
                .with_advice(cure("If it is no manifest, name the file in `directory.exclude`"))
        }
        ArgoFailure::KustomizationAsObject(path) => {
            let statement = format!("this source applies {} as an object, and does not build it", code(path));
            report(Severity::Warning, statement)
                .with_advice(cure("Remove `directory`, or name the file in its `exclude`"))
        }
        ArgoFailure::KeyInKustomization { name, switch } => {
            let statement = format!("the folder's kustomization sets {} too", code(name));
            report(Severity::Error, statement).with_advice(cure(&format!("Set `{switch}: true` to override it")))
        }
        ArgoFailure::MissingParameter { name, known } => {
            let statement = format!("the generator gives no {}, and the set has `missingkey=error`", code(name));
            report(Severity::Error, statement).suggesting(nearest(name, known.iter().map(|name| &**name)))
        }
        ArgoFailure::UnfilledPlaceholder { name, known } => {
            let statement = format!("{} names no parameter, so it stays as it is", code(&format!("{{{{{name}}}}}")));
            report(Severity::Warning, statement).with_advice(advice_for(name, known)?)
        }
    })
}

/// `None` if the placeholder is like no parameter, and so may be for whatever applies the ApplicationSet.
fn advice_for(name: &str, known: &[Arc<str>]) -> Option<Advice> {
    let names = known.iter().map(|name| &**name);
    match name.strip_prefix('.') {
        Some(field) if names.clone().any(|known| field == known || field.starts_with(&format!("{known}."))) => {
            Some(Advice::Sentence("A name with a dot before it needs `goTemplate: true`".into()))
        }
        _ => nearest(name, names).map(|meant| Advice::DidYouMean(meant.into())),
    }
}
