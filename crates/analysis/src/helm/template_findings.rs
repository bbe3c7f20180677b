//! What is reported in a template.

use rustc_hash::FxHashSet;
use yamlens_readers::Value;
use yamlens_schema::Format;

use super::fault::{Cure, Fault};
use super::landing::{Interest, Landing, Standing, landings};
use super::pipeline::Command;
use super::subject::Subject;
use super::template::Template;
use super::text::Way;
use super::values::Values;
use crate::model::file::File;
use crate::model::wording::code;
use crate::rules::{syntax::not_checked, template::unquoted_action};
use crate::{Edit, Finding, Fix, FixKind, Severity, Span};

pub(crate) fn check_template(file: File<'_>) -> Vec<Finding> {
    let subject = Subject::of(file);
    let (template, mut flow) = (&subject.template, subject.flow());
    let (mut findings, mut reported) = (Vec::new(), FxHashSet::default());
    for landing in landings(template, &mut flow, file, Interest::Faults) {
        let finding = match &landing.fault {
            Some(_) if landing.blames_value() => None,
            // A scalar that several actions make is reported at the first.
            Some(_) if landing.extent.clone().is_some_and(|extent| !reported.insert((extent, landing.sure))) => None,
            Some(fault) => Some(rejected(&landing, fault, &subject)),
            None => unquoted(&landing, template),
        };
        findings.extend(finding.map(|finding| linked(finding, &landing, subject.values())));
    }
    let left_out = flow.left_out().map(|span| (span, "there are too many alternatives to follow values from here on"));
    let cut_short = flow.cut_short.map(|span| (span, "following this action takes too many steps, or never ends"));
    let problems = template.problems.iter().cloned().chain(cut_short.or(left_out));
    findings.extend(problems.map(|(span, why)| not_checked::report(span, why)));
    one_for_each_span(findings)
}

/// Keeps the most severe finding of each span, and of those the first.
pub(super) fn one_for_each_span(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| (finding.span.start, finding.span.end, std::cmp::Reverse(finding.severity)));
    findings.dedup_by_key(|finding| finding.span.clone());
    findings
}

/// A fault as it is reported at either end. Outside the branches that the values choose, it is only a warning.
pub(super) fn retold(fault: &Fault, sure: bool, span: Span, lead: &str) -> Finding {
    let Finding { rule, severity, message, .. } = &fault.finding;
    let (severity, proviso) =
        if sure { (*severity, "") } else { (Severity::Warning, " once that part of the chart is rendered") };
    Finding {
        rule,
        severity,
        span,
        message: format!("{lead}{message}{proviso}"),
        fixes: Vec::new(),
        related: Vec::new(),
    }
}

fn rejected(landing: &Landing, fault: &Fault, subject: &Subject) -> Finding {
    let sure = landing.sure && subject.is_enabled();
    if landing.is_literal {
        let (from, to) = (fault.finding.span.start, landing.site.start);
        let fixes = fault.finding.clone().moved(|offset| (offset + to).saturating_sub(from)).fixes;
        let is_within = |fix: &Fix| fix.edits.iter().all(|edit| edit.span == landing.site);
        return retold(fault, sure, landing.site.clone(), "").with_fixes(fixes.into_iter().filter(is_within));
    }
    let name = landing.value.map(|(key, _)| subject.values().name(key)).filter(|name| !name.is_empty());
    let lead = match name {
        Some(name) if landing.text.is_empty() => format!("{} is empty; ", code(&name)),
        Some(name) => format!("{} is printed as {}; ", code(&name), code(&landing.text)),
        None => "in what this prints, ".into(),
    };
    let fix = match (fault.cure, landing.extent.clone()) {
        (Some(Cure::Quote), Some(extent)) => quote(extent, &subject.template),
        (Some(Cure::Unquote), Some(extent)) => unquote(extent, &subject.template),
        _ => None,
    };
    retold(fault, sure, landing.site.clone(), &lead).with_fixes(fix)
}

fn unquoted(landing: &Landing, template: &Template) -> Option<Finding> {
    landing.expectation.filter(|field| field.is_string_only() && field.accepts.format == Format::Plain)?;
    let is_bare = landing.standing == Standing::Whole && !landing.text.starts_with(['"', '\'']);
    let is_direct = landing.extent.as_ref() == Some(&landing.site) && landing.inner_site.is_none();
    let is_text = landing.reading == Some(Value::Str) || landing.text.is_empty();
    if !(is_bare && is_direct && is_text && landing.value?.1 == Way::Printed) {
        return None;
    }
    let message = format!(
        "{} takes a string, but this prints its value bare: one such as `8080` or `no` would be rejected",
        landing.field
    );
    let finding = Finding::new(unquoted_action::RULE.name, Severity::Hint, landing.site.clone(), message);
    Some(finding.with_fixes(quote(landing.site.clone(), template)))
}

fn linked(mut finding: Finding, landing: &Landing, values: &Values) -> Finding {
    if let Some(setting) = landing.value.and_then(|(key, _)| values.get(key)) {
        finding =
            finding.related_to(Some(setting.file.to_path_buf()), setting.span.clone(), "the value comes from here");
    }
    match landing.inner_site.clone() {
        Some((path, span)) => finding.related_to(Some(path.to_path_buf()), span, "it is printed here"),
        None => finding,
    }
}

/// The commands of the action that is exactly this part of the template.
fn commands<'a>(extent: &Span, template: &'a Template) -> Option<&'a [Command]> {
    Some(&template.action_at(extent.start).filter(|action| action.span == *extent)?.pipeline.as_ref()?.commands)
}

fn quote(extent: Span, template: &Template) -> Option<Fix> {
    // `template` is a keyword, whose output cannot be piped.
    if let Some([.., last]) = commands(&extent, template).filter(|all| all[0].function() != Some("template")) {
        return Some(Fix::replace("Add `| quote`", last.span.end..last.span.end, " | quote").safe_if(true));
    }
    let edits = [extent.start, extent.end].map(|at| Edit { span: at..at, text: "\"".into() }).into();
    let is_one_line = !template.text[extent].contains('\n');
    is_one_line.then(|| Fix { title: "Quote this value".into(), kind: FixKind::Quote, safe: true, edits })
}

fn unquote(extent: Span, template: &Template) -> Option<Fix> {
    let is_quote = |command: &Command| matches!(command.function(), Some("quote" | "squote"));
    let span = match commands(&extent, template) {
        Some([.., before, last]) if is_quote(last) && last.terms.len() == 1 => before.span.end..last.span.end,
        Some([first, ..]) if is_quote(first) && first.terms.len() == 2 => {
            let argument = template.text[first.span.clone()].strip_prefix(first.function()?)?.trim_start();
            first.span.start..first.span.end - argument.len()
        }
        Some(_) => return None,
        None => {
            let written = &template.text[extent.clone()];
            let inner = ['"', '\''].iter().find_map(|quote| written.strip_prefix(*quote)?.strip_suffix(*quote))?;
            // A trim marker would eat the space after the colon.
            let is_loose = !inner.starts_with("{{-") && !inner.ends_with("-}}");
            return is_loose.then(|| Fix::replace("Unquote this value", extent, inner).safe_if(true));
        }
    };
    Some(Fix::replace("Remove `quote`", span, "").safe_if(true))
}
