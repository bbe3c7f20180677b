use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use yamlens_consumers::chart::helmignore::is_ignored;
use yamlens_consumers::chart::layout;
use yamlens_consumers::{ChartPart, Context};
use yamlens_deploy::helm::{BadReference, OpenTemplate, Surroundings};
use yamlens_gotemplate::{Failure, FailureKind, Template};
use yamlens_model::file::File;
use yamlens_model::value::{Content, Value};
use yamlens_model::wording::code;
use yamlens_model::{Finding, Fix, Severity, Span};

use crate::Rule;
use crate::rules::Check;
use crate::rules::scalar::type_mismatch;
use crate::rules::structure::spelling::nearest;

pub(super) const RULE: Rule = Rule {
    name: "broken-reference",
    summary: "A Helm template names a value, a named template or a function that does not exist.",
    why: "Helm stops at an unknown function or named template, and at a field of a value that is missing or is no mapping.\n\
          A missing value on its own prints nothing. That is reported if it nearly matches a key that no template reads.",
    example: [
        "templates/settings.yaml",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region | qoute }}\n",
        "apiVersion: v1\nkind: ConfigMap\ndata:\n  region: {{ .Values.region | quote }}\n",
    ],
    checks: &[Check::File(check_functions)],
};

/// Those of Go, Sprig and Helm 4.2.
static FUNCTIONS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("helm_functions.txt").split_whitespace().collect());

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
    let unknown = template.calls().into_iter().filter(|(name, _)| *name != "template" && !FUNCTIONS.contains(name));
    let findings = unknown.filter_map(|(name, action)| {
        let meant = nearest(name, include_str!("helm_functions.txt").split_whitespace());
        let is_certain = chart.is_some() && (meant.is_some() || REMOVED_FUNCTIONS.contains(&name));
        // Outside a chart, another program with functions of its own may run the template.
        if chart.is_none() && meant.is_none() {
            return None;
        }
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let message = format!("Helm has no function {}{}", code(name), suggestion(meant));
        let fix = meant.and_then(|meant| rename(name, meant, &action.span, template));
        Some(Finding::new(RULE.name, severity, action.span.clone(), message).with_fixes(fix))
    });
    findings.collect()
}

fn suggestion(meant: Option<&str>) -> String {
    meant.map_or(String::new(), |meant| format!("; did you mean {}?", code(meant)))
}

/// The fix that respells a name, if the action has it only once.
fn rename(name: &str, meant: &str, action: &Span, template: &Template) -> Option<Fix> {
    let mut places = template.text[action.clone()].match_indices(name);
    let start = action.start + places.next()?.0;
    places.next().is_none().then(|| Fix::replace(format!("Write {}", code(meant)), start..start + name.len(), meant))
}

fn stopping(is_sure: bool) -> (Severity, &'static str) {
    match is_sure {
        true => (Severity::Error, "Helm stops here"),
        false => (Severity::Warning, "Helm stops here once that part of the chart is rendered"),
    }
}

fn linked(finding: Finding, failure: &Failure) -> Finding {
    match &failure.inner {
        Some((path, span)) => finding.related_to(Some(path.to_path_buf()), span.clone(), "it is asked for here"),
        None => finding,
    }
}

pub(crate) fn missing_template(failure: &Failure, open: &OpenTemplate, chart: &Surroundings<'_>) -> Option<Finding> {
    let FailureKind::MissingTemplate(name) = &failure.kind else { return None };
    let meant = nearest(name, open.template_names());
    if !chart.has_all_templates() {
        // A subchart that is not at hand is unlikely to define what is nearly one of this chart's own names.
        let meant = meant.filter(|meant| chart.is_own_name(name) && chart.is_own_name(meant))?;
        let message = format!("this chart has no template {}{}", code(name), suggestion(Some(meant)));
        let fix = rename(name, meant, &failure.action, &open.template);
        let finding = Finding::new(RULE.name, Severity::Warning, failure.action.clone(), message);
        return Some(linked(finding.with_fixes(fix), failure));
    }
    // A chart may leave it to the one that includes it to define a template for an optional feature.
    if meant.is_none() && !failure.is_sure && failure.inner.is_some() {
        return None;
    }
    let (severity, outcome) = stopping(failure.is_sure && open.is_enabled);
    let message = format!("no template is named {}: {outcome}{}", code(name), suggestion(meant));
    let fix = meant.and_then(|meant| rename(name, meant, &failure.action, &open.template));
    Some(linked(Finding::new(RULE.name, severity, failure.action.clone(), message).with_fixes(fix), failure))
}

/// `.Values` and its like, where the dot is no longer the top of the template.
pub(crate) fn wrong_dot(failure: &Failure, open: &OpenTemplate) -> Option<Finding> {
    let FailureKind::NotTheTop(name) = &failure.kind else { return None };
    let (severity, outcome) = stopping(failure.is_sure && open.is_enabled);
    let (written, meant) = (format!(".{name}"), format!("$.{name}"));
    if failure.inner.is_some() {
        let message = format!("the named template needs {}, which what it is given lacks: {outcome}", code(&written));
        return Some(linked(Finding::new(RULE.name, severity, failure.action.clone(), message), failure));
    }
    let message = format!("the dot has no {} here: {outcome}{}", code(&written), suggestion(Some(&meant)));
    let fix = rename(&written, &meant, &failure.action, &open.template);
    Some(Finding::new(RULE.name, severity, failure.action.clone(), message).with_fixes(fix))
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
    is_meant.then_some((name, &**value))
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
    if let Some((refusal, value)) = reference.refusal.zip(*value) {
        return Some(linked(refused(refusal, value, reference, is_sure), failure));
    }
    let meant = meant_entry(reference, chart);
    let advice = suggestion(meant.map(|(name, _)| name));
    let (severity, message) = match (field, value) {
        (None, _) => meant.map(|_| (Severity::Warning, format!("{} does not exist{advice}", code(path))))?,
        (Some(field), None) if meant.is_some() => {
            let (severity, outcome) = stopping(is_sure);
            (severity, format!("{} does not exist, so it has no {}: {outcome}{advice}", code(path), code(field)))
        }
        // Whoever switches a branch on also gives it its values.
        _ if !is_sure => return None,
        (Some(field), Some(value)) if !matches!(value.content, Content::Null) => {
            (Severity::Error, format!("{} is no mapping, so it has no {}: Helm stops here", code(path), code(field)))
        }
        _ if chart.may_be_given_elsewhere(path) => return None,
        (Some(field), _) => {
            let outcome = "Helm stops here unless it is given a value";
            (Severity::Warning, format!("{} is not set, so it has no {}: {outcome}", code(path), code(field)))
        }
    };
    let fix = meant.and_then(|(meant, _)| {
        let is_field_name = meant.chars().all(|c| c.is_alphanumeric() || c == '_');
        rename(reference.name, meant, &failure.action, template).filter(|_| is_field_name)
    });
    let mut finding = Finding::new(RULE.name, severity, failure.action.clone(), message).with_fixes(fix);
    if let Some(value) = value.or(meant.map(|(_, value)| value)) {
        finding =
            finding.related_to(Some(value.origin.file.to_path_buf()), value.origin.span.clone(), "the value is here");
    }
    Some(linked(finding, failure))
}

/// A value of a type that a function does not take.
fn refused((function, wanted): (&str, &str), value: &Value, reference: &BadReference<'_>, is_sure: bool) -> Finding {
    let given = match value.content {
        Content::Bool(_) => "a boolean",
        Content::Number(_) if wanted == "an integer" => "a float, like every number in a values file",
        Content::Number(_) => "a number",
        Content::List(_) => "a list",
        Content::Map(_) => "a mapping",
        _ => "text",
    };
    let (severity, outcome) = stopping(is_sure);
    let message = format!("{} is {given}, but {} needs {wanted}: {outcome}", code(&reference.path), code(function));
    let finding = Finding::new(type_mismatch::RULE.name, severity, reference.failure.action.clone(), message);
    finding.related_to(Some(value.origin.file.to_path_buf()), value.origin.span.clone(), "the value is here")
}
