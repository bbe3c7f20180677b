use yamlens_consumers::chart::helmignore::is_ignored;
use yamlens_consumers::chart::layout;
use yamlens_consumers::{ChartPart, Context};
use yamlens_deploy::helm::{BadReference, OpenTemplate, Surroundings};
use yamlens_gotemplate::{Failure, FailureKind, Template, function_names};
use yamlens_model::file::File;
use yamlens_model::value::{Content, Value};
use yamlens_model::wording::code;
use yamlens_model::{Caveat, Consequence, Finding, Fix, RelatedKind, Severity, Span};

use super::broken_action;
use crate::Rule;
use crate::rules::Check;
use crate::rules::object::spelling::nearest;
use crate::rules::scalar::type_mismatch;

pub(crate) const RULE: Rule = Rule {
    name: "broken-reference",
    summary: "A Helm template names a value, a named template or a function that does not exist.",
    why: "Helm stops at an unknown function or named template, and at a field of a value that is missing or is no mapping.\n\
          A missing value on its own prints nothing. That is reported if it nearly matches a key that no template reads.",
    example: [
        "templates/settings.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region | qoute }}\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region | quote }}\n",
    ],
    traits: &[],
    checks: &[Check::File(check_functions)],
};

/// Helm takes these out of Sprig.
const REMOVED_FUNCTIONS: [&str; 2] = ["env", "expandenv"];

/// Helm looks up functions when it parses a file, so no branch hides one.
fn check_functions(file: File<'_>, context: &Context) -> Vec<Finding> {
    let chart = layout::chart_of_template(file);
    let is_helper = context.profile().name == "helm-helpers"
        && file.path.zip(chart).is_some_and(|(path, chart)| !is_ignored(path, chart, file.lookup));
    if context.profile().chart_part != Some(ChartPart::Template) && !is_helper {
        return Vec::new();
    }
    let template = &OpenTemplate::of(file).template;
    let findings = template.undefined_calls().filter_map(|(name, action)| {
        let meant = nearest(name, function_names());
        let is_certain = chart.is_some() && (meant.is_some() || REMOVED_FUNCTIONS.contains(&name));
        // Outside a chart, another program with functions of its own may run the template.
        if chart.is_none() && meant.is_none() {
            return None;
        }
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let message = format!("Helm has no function {}", code(name));
        let fix = meant.and_then(|meant| rename(name, meant, &action.span, template));
        Some(Finding::new(RULE.name, severity, action.span.clone(), message).suggesting(meant).with_fixes(fix))
    });
    findings.collect()
}

/// The fix that respells a name, if the action has it only once.
fn rename(name: &str, meant: &str, action: &Span, template: &Template) -> Option<Fix> {
    let mut places = template.text[action.clone()].match_indices(name);
    let start = action.start + places.next()?.0;
    places.next().is_none().then(|| Fix::replace(format!("Write {}", code(meant)), start..start + name.len(), meant))
}

/// A finding at an action that stops Helm. `is_sure` says that today's values reach the action.
fn stopping(rule: &Rule, failure: &Failure, statement: String, is_sure: bool) -> Finding {
    Finding::new(rule.name, Severity::Error, failure.action.clone(), statement)
        .with_consequence(Consequence::HelmStops)
        .with_caveat((!is_sure).then_some(Caveat::NotRendered))
}

fn linked(finding: Finding, failure: &Failure) -> Finding {
    match &failure.inner {
        Some((path, span)) => finding.related_to(Some(path.to_path_buf()), span.clone(), RelatedKind::Asked),
        None => finding,
    }
}

pub(crate) fn missing_template(failure: &Failure, open: &OpenTemplate, chart: &Surroundings<'_>) -> Option<Finding> {
    let FailureKind::MissingTemplate(name) = &failure.kind else { return None };
    // A variable is left without a name in a branch that has already failed.
    if name.is_empty() {
        return None;
    }
    let meant = nearest(name, open.template_names());
    if !chart.has_all_templates() {
        // A subchart that is not at hand is unlikely to define what is nearly one of this chart's own names.
        let meant = meant.filter(|meant| chart.is_own_name(name) && chart.is_own_name(meant))?;
        let message = format!("this chart has no template {}", code(name));
        let fix = rename(name, meant, &failure.action, &open.template);
        let finding = Finding::new(RULE.name, Severity::Warning, failure.action.clone(), message);
        return Some(linked(finding.suggesting(Some(meant)).with_fixes(fix), failure));
    }
    // A chart may leave it to the one that includes it to define a template for an optional feature.
    if meant.is_none() && (!open.is_enabled || (!failure.is_sure && failure.inner.is_some())) {
        return None;
    }
    let is_sure = failure.is_sure && open.is_enabled;
    let message = format!("no template is named {}", code(name));
    let fix = meant.and_then(|meant| rename(name, meant, &failure.action, &open.template));
    Some(linked(stopping(&RULE, failure, message, is_sure).suggesting(meant).with_fixes(fix), failure))
}

pub(crate) fn wrong_argument_count(failure: &Failure, open: &OpenTemplate) -> Option<Finding> {
    let FailureKind::WrongArgumentCount { function, given } = &failure.kind else { return None };
    let statement = broken_action::wrong_count(function, *given);
    Some(linked(stopping(&broken_action::RULE, failure, statement, failure.is_sure && open.is_enabled), failure))
}

/// `.Values` and its like, where the dot is no longer the top of the template.
pub(crate) fn wrong_dot(failure: &Failure, open: &OpenTemplate) -> Option<Finding> {
    let FailureKind::NotTheTop(name) = &failure.kind else { return None };
    let is_sure = failure.is_sure && open.is_enabled;
    let (written, meant) = (format!(".{name}"), format!("$.{name}"));
    if failure.inner.is_some() {
        let message = format!("the named template needs {}, which what it is given lacks", code(&written));
        return Some(linked(stopping(&RULE, failure, message, is_sure), failure));
    }
    let message = format!("the dot has no {} here", code(&written));
    let fix = rename(&written, &meant, &failure.action, &open.template);
    Some(stopping(&RULE, failure, message, is_sure).suggesting(Some(&meant)).with_fixes(fix))
}

/// The entry that a missing value was likely meant to be: one of nearly its name, for which nothing else asks.
pub(super) fn meant_entry<'a>(reference: &BadReference<'a>, chart: &Surroundings<'_>) -> Option<(&'a str, &'a Value)> {
    let entries = reference.holder.entries().filter(|_| reference.value.is_none())?;
    let name = nearest(reference.name, entries.keys().map(|key| &**key))?;
    let value = entries.get(name)?;
    let is_meant = match reference.field {
        Some(field) => value.get(field).is_some(),
        None => !chart.documents_key(reference.name) && !chart.reads_key(name),
    };
    (is_meant && !chart.sets_key(reference.name)).then_some((name, &**value))
}

/// The finding at the action. `is_enabled` says that no condition switches the chart off.
pub(crate) fn bad_value(
    reference: &BadReference<'_>,
    template: &Template,
    is_enabled: bool,
    chart: &Surroundings<'_>,
) -> Option<Finding> {
    let BadReference { failure, path, value, field, .. } = reference;
    let is_sure = failure.is_sure && is_enabled;
    if reference.is_false_as_text() {
        return None;
    }
    if let Some(refusal) = reference.refusal {
        let value = (*value)?;
        if value.content != Content::Null {
            return Some(linked(refused(refusal, value, reference, is_sure), failure));
        }
        // A null default is one that has to be filled in, but a text for `tpl` is nearly always meant to be optional.
        let is_default =
            value.origin.file.parent() == Some(chart.chart) && value.origin.file.ends_with(layout::VALUES_FILE);
        let is_reported = refusal.0 == "tpl" && is_sure && is_default && !chart.may_be_given_elsewhere(path);
        return is_reported.then(|| {
            linked(refused(refusal, value, reference, is_sure).with_caveat(Caveat::ValueMayBeGiven), failure)
        });
    }
    let meant = meant_entry(reference, chart);
    let lacks = |field: &str, why: &str| {
        stopping(&RULE, failure, format!("{} {why}, so it has no {}", code(path), code(field)), is_sure)
    };
    let finding = match (field, value) {
        (None, _) if meant.is_some() => {
            Finding::new(RULE.name, Severity::Warning, failure.action.clone(), format!("{} does not exist", code(path)))
        }
        (None, _) => return None,
        (Some(field), None) if meant.is_some() => lacks(field, "does not exist"),
        // Whoever switches a branch on also gives it its values.
        _ if !is_sure => return None,
        (Some(field), Some(value)) if !matches!(value.content, Content::Null) => lacks(field, "is no mapping"),
        _ if chart.may_be_given_elsewhere(path) => return None,
        (Some(field), _) => lacks(field, "is not set").with_caveat(Caveat::ValueMayBeGiven),
    };
    let fix = meant.and_then(|(meant, _)| {
        let is_field_name = meant.chars().all(|c| c.is_alphanumeric() || c == '_');
        rename(reference.name, meant, &failure.action, template).filter(|_| is_field_name)
    });
    let mut finding = finding.suggesting(meant.map(|(name, _)| name)).with_fixes(fix);
    if let Some(value) = value.or(meant.map(|(_, value)| value)) {
        finding =
            finding.related_to(Some(value.origin.file.to_path_buf()), value.origin.span.clone(), RelatedKind::Value);
    }
    Some(linked(finding, failure))
}

/// A value of a type that a function does not take.
fn refused((function, wanted): (&str, &str), value: &Value, reference: &BadReference<'_>, is_sure: bool) -> Finding {
    let given = match value.content {
        Content::Null => "null",
        Content::Bool(_) => "a boolean",
        Content::Number(_) if matches!(wanted, "an integer" | "an `int`") => {
            "a float, like every number in a values file"
        }
        Content::Number(_) => "a number",
        Content::List(_) => "a list",
        Content::Map(_) => "a mapping",
        _ => "text",
    };
    let message = format!("{} is {given}, but {} needs {wanted}", code(&reference.path), code(function));
    let finding = stopping(&type_mismatch::RULE, reference.failure, message, is_sure);
    finding.related_to(Some(value.origin.file.to_path_buf()), value.origin.span.clone(), RelatedKind::Value)
}
