//! Puts into words why a release's values cannot be put together.

use yamlens_deploy::rendered::ReleaseFailure;
use yamlens_model::value::FileRange;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_workspace::Lookup;

use super::{build_failure, missing_file};
use crate::rules::object::spelling::nearest;

pub(super) fn report(failure: &ReleaseFailure, at: &FileRange, lookup: &Lookup<'_>) -> Option<Finding> {
    match failure {
        ReleaseFailure::MissingFile { written, path, installer } => {
            missing_file::report(written, path, at, installer.name(), lookup)
        }
        ReleaseFailure::MissingKey { kind, name, key, known } => {
            let statement =
                format!("the {kind} {} has no key {}, so Flux does not install this release", code(name), code(key));
            let meant = match known.as_slice() {
                [only] => Some(only.as_str()),
                _ => nearest(key, known.iter().map(String::as_str)),
            };
            Some(
                Finding::new(build_failure::RULE.name, Severity::Warning, at.span.clone(), statement).suggesting(meant),
            )
        }
    }
}
