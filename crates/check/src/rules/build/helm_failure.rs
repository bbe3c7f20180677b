//! Puts into words why Helm gives up on a release.

use yamlens_deploy::rendered::{Cause, Failure, HelmFailure, TemplateError};
use yamlens_gotemplate::{FailureKind, NOTHING, Problem};
use yamlens_model::value::FileRange;
use yamlens_model::wording::{code, shortened};
use yamlens_model::{Consequence, Finding, RelatedKind, Severity};

use yamlens_workspace::FileId;

use super::build_failure;
use crate::Rule;
use crate::rules::scalar::type_mismatch;
use crate::rules::syntax::syntax_error;
use crate::rules::template::{broken_action, broken_reference};

/// What stops a chart that has no values but its defaults, and is neither left to its installer nor seen in one file.
pub(super) fn under_defaults(failures: &[Failure]) -> Vec<(FileId, Finding)> {
    let errors = failures.iter().filter_map(|failure| match &failure.cause {
        Cause::Helm(cause @ HelmFailure::Template(error)) => Some((failure, cause, error)),
        _ => None,
    });
    // A chart that asks for a value may well fail further on without it.
    let asks_for_values = errors.clone().any(|(_, _, error)| matches!(error.kind, FailureKind::Refused { .. }));
    let reported = errors.filter(|(_, _, error)| match &error.kind {
        FailureKind::WrongArgumentCount { .. } => true,
        FailureKind::MissingTemplate(name) => !(asks_for_values && name.is_empty()),
        FailureKind::NoFields { given, .. } | FailureKind::WrongArgument { given, .. } => {
            *given != NOTHING && !asks_for_values
        }
        FailureKind::NotTheTop(_) | FailureKind::BrokenText { .. } => !asks_for_values,
        _ => false,
    });
    let placed = reported.map(|(failure, cause, error)| {
        // A chart's own default is reported at the action that cannot use it, unless it has the broken action itself.
        let is_own = error.own_action.file.starts_with(failure.at.file.with_file_name("templates"));
        let is_at_action =
            failure.at == error.action || (is_own && !matches!(error.kind, FailureKind::BrokenText { .. }));
        let at = if is_at_action { &error.own_action } else { &failure.at };
        (at.file, report(cause, at))
    });
    placed.collect()
}

pub(super) fn report(failure: &HelmFailure, at: &FileRange) -> Finding {
    let (rule, statement) = statement(failure);
    let finding =
        Finding::new(rule.name, Severity::Error, at.span.clone(), statement).with_consequence(Consequence::HelmStops);
    let (place, kind) = match failure {
        HelmFailure::Template(error) => (&error.action, RelatedKind::Asked),
        HelmFailure::InvalidOutput { printed_at, .. } => (printed_at, RelatedKind::Printed),
        _ => return finding,
    };
    if place == at {
        return finding;
    }
    finding.related_to((place.file != at.file).then(|| place.file.to_path_buf()), place.span.clone(), kind)
}

fn statement(failure: &HelmFailure) -> (&'static Rule, String) {
    let of_build = |statement: String| (&build_failure::RULE, statement);
    match failure {
        HelmFailure::BrokenFile => (&syntax_error::RULE, "this file of the chart is no YAML".into()),
        HelmFailure::MissingChartField(field) => of_build(format!("the chart has no {}", code(field))),
        HelmFailure::LibraryChart => of_build("a library chart cannot be installed on its own".into()),
        HelmFailure::KubernetesVersion(release) => {
            of_build(format!("this range rules out Kubernetes 1.{}", release.minor))
        }
        HelmFailure::SubchartValues(name) => {
            (&type_mismatch::RULE, format!("the values of the subchart {} have to be a mapping", code(name)))
        }
        HelmFailure::Syntax(Problem::NeverClosed) => (&broken_action::RULE, "no `end` closes this action".into()),
        HelmFailure::Syntax(Problem::ClosesNothing) => (&broken_action::RULE, "this action closes nothing".into()),
        HelmFailure::Syntax(_) => (&broken_action::RULE, "this action is malformed".into()),
        HelmFailure::UndeclaredVariable(name) => {
            (&broken_action::RULE, format!("{} is not declared", code(&format!("${name}"))))
        }
        HelmFailure::UndefinedFunction(name) => {
            (&broken_reference::RULE, format!("Helm has no function {}", code(name)))
        }
        HelmFailure::InvalidOutput { problem: Some(_), .. } => {
            (&syntax_error::RULE, "what is printed for this is no YAML".into())
        }
        HelmFailure::InvalidOutput { problem: None, .. } => {
            (&type_mismatch::RULE, "this is printed as a document that is no mapping".into())
        }
        HelmFailure::Template(error) => of_template(error),
    }
}

fn of_template(error: &TemplateError) -> (&'static Rule, String) {
    let subject = |unnamed: &str| error.path.as_deref().map_or(unnamed.to_owned(), code);
    let is = |given: &str| if given == NOTHING { "is not set".to_owned() } else { format!("is {given}") };
    match &error.kind {
        FailureKind::NoFields { field, given, .. } => (
            &broken_reference::RULE,
            format!("{} {}, so it has no {}", subject("a value here"), is(given), code(field)),
        ),
        FailureKind::MissingTemplate(name) => (&broken_reference::RULE, format!("no template is named {}", code(name))),
        FailureKind::NotTheTop(name) => {
            (&broken_reference::RULE, format!("the dot has no {} here", code(&format!(".{name}"))))
        }
        FailureKind::WrongArgument { function, wanted, given, .. } => (
            &type_mismatch::RULE,
            format!("{} {}, but {} needs {wanted}", subject("an argument"), is(given), code(function)),
        ),
        FailureKind::WrongArgumentCount { function, given } => {
            (&broken_action::RULE, broken_action::wrong_count(function, *given))
        }
        FailureKind::BadArgument { reason, .. } => {
            (&build_failure::RULE, format!("{} {reason}", subject("an argument")))
        }
        FailureKind::Refused { message, .. } => {
            (&build_failure::RULE, format!("the chart refuses these values with {}", code(&shortened(message.trim()))))
        }
        FailureKind::BrokenText { .. } => {
            (&broken_action::RULE, format!("{} is given to `tpl`, but is no valid template", subject("a text")))
        }
        FailureKind::MissingInput(_) | FailureKind::FalseAsText(_) => {
            (&broken_reference::RULE, format!("{} cannot be used", subject("a value")))
        }
    }
}
