//! What is reported in a values file, and in Chart.yaml.

use std::collections::BTreeMap;
use std::path::Path;

use yamlens_readers::kubectl_key;

use super::fault::{Cure, Fault};
use super::landing::Standing;
use super::layout::holds_defaults;
use super::setting::Content;
use super::template_findings::{one_for_each_span, retold};
use super::text::Way;
use super::uses::{Use, Uses};
use crate::consumers::Context;
use crate::consumers::Scalar;
use crate::consumers::Walker;
use crate::model::file::File;
use crate::model::wording::code;
use crate::rules::{scalar::lost_text, template::changed_by_helm};
use crate::{Finding, Fix, Severity};

const MOST_LINKS: usize = 8;

pub(crate) fn check_values(file: File<'_>, context: &Context, chart: &Path) -> Vec<Finding> {
    let Some(uses) = file.path.map(|path| Uses::of(file, chart, path)) else { return Vec::new() };
    let mut by_value: BTreeMap<usize, Vec<Use<'_>>> = BTreeMap::new();
    uses.all().for_each(|used| by_value.entry(used.setting.span.start).or_default().push(used));
    let mut findings = Vec::new();
    for (start, uses) in by_value.iter().filter(|(_, uses)| uses.iter().any(may_be_reported)) {
        let Some(node) = file.source.leaf_before(*start).filter(|node| node.span().start == *start) else { continue };
        let mut walker = Walker::new(file, context);
        let place = walker.go_to(node);
        let Some(scalar) = Scalar::new(node, false, &place, &walker) else { continue };
        // A chart's own default that an action mishandles is reported at that action.
        let is_here = |used: &&Use<'_>| used.landing.blames_value() || !holds_defaults(file, &used.instance.folder);
        let faults = uses.iter().filter(is_here).filter_map(|used| Some((used, used.landing.fault.as_ref()?)));
        let rejected: Vec<_> =
            faults.filter_map(|(used, fault)| Some((used, rejected(&scalar, used, fault, uses)?))).collect();
        let changed = || uses.iter().filter_map(|used| Some((used, changed(&scalar, used, uses)?))).collect();
        findings.extend(summed_up(if rejected.is_empty() { changed() } else { rejected }));
    }
    findings
}

/// Helm turns whatever it finds in a text field of Chart.yaml into text, whether or not a template prints it.
pub(crate) fn check_chart_file(file: File<'_>, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for node in file.source.segments().flat_map(|segment| segment.leaves()) {
        let mut walker = Walker::new(file, context);
        let place = walker.go_to(node);
        let is_key = node.as_child().is_some_and(|child| child.key == Some(node));
        if let Some(scalar) =
            Scalar::new(node, is_key, &place, &walker).filter(|it| it.is_guessed() && it.wants_string())
            && let Some(text) = kubectl_key(&scalar.text).filter(|text| !text.eq_ignore_ascii_case(&scalar.text))
        {
            let message = format!("{}, so {} gets the text {}", read(&scalar), scalar.path.shown(), code(&text));
            findings
                .push(scalar.report(&changed_by_helm::RULE, Severity::Warning, message).with_fixes(scalar.quote(true)));
        }
    }
    let place = file.folder().zip(file.path).filter(|_| !findings.is_empty());
    let uses = place.map(|(chart, path)| Uses::of(file, chart, path));
    for used in uses.iter().flat_map(|uses| uses.all()) {
        if let Ok(index) = findings.binary_search_by_key(&used.setting.span.start, |finding| finding.span.start) {
            link(&mut findings[index], &used);
        }
    }
    one_for_each_span(findings)
}

fn may_be_reported(used: &Use<'_>) -> bool {
    used.landing.fault.is_some() || matches!(used.way, Way::Garbled(_)) || reprinted(used).is_some()
}

/// The most severe of a value's findings, with links to all the uses that gave one.
fn summed_up(mut findings: Vec<(&Use<'_>, Finding)>) -> Option<Finding> {
    findings.sort_by_key(|(_, finding)| std::cmp::Reverse(finding.severity));
    let mut finding = findings.first()?.1.clone();
    findings.iter().for_each(|(used, _)| link(&mut finding, used));
    Some(finding)
}

fn link(finding: &mut Finding, used: &Use<'_>) {
    let (path, span) =
        used.landing.inner_site.clone().unwrap_or((used.template.path.clone(), used.landing.site.clone()));
    let related = crate::Related {
        path: Some(path.to_path_buf()),
        span,
        message: format!("it lands in {} here", used.landing.field),
    };
    if finding.related.len() < MOST_LINKS && !finding.related.contains(&related) {
        finding.related.push(related);
    }
}

/// "Helm reads `3.0` as the number 3".
fn read(scalar: &Scalar<'_>) -> String {
    format!("Helm reads {} as {}", code(&scalar.written()), crate::model::wording::described(&scalar.reading().1))
}

/// Whether the schema, and every field that the value is carried to, would take it as a string or as it is bare.
fn may_become(string: bool, scalar: &Scalar<'_>, uses: &[Use<'_>]) -> bool {
    let carried = uses.iter().filter(|used| used.way == Way::Carried && used.landing.standing == Standing::Whole);
    let mut fields = carried.filter_map(|used| used.landing.expectation).chain(scalar.expectation);
    fields.all(|field| if string { field.accepts.string && !field.is_numeric() } else { !field.is_string_only() })
}

fn rejected(scalar: &Scalar<'_>, used: &Use<'_>, fault: &Fault, uses: &[Use<'_>]) -> Option<Finding> {
    let span = scalar.report(&changed_by_helm::RULE, Severity::Hint, String::new()).span;
    let template = code(&used.template_name());
    if !used.landing.blames_value() {
        let lead = format!("{template} prints this as {}; ", code(&used.landing.text));
        let mut finding = retold(fault, used.is_sure(), span, &lead);
        finding.message += match fault.cure {
            Some(Cure::Quote) => " (the action needs `| quote`)",
            Some(Cure::Unquote) => " (the action must not quote it)",
            None => "",
        };
        return Some(finding);
    }
    let is_octal = scalar.is_guessed() && scalar.text.starts_with('0');
    if is_octal && fault.finding.severity < Severity::Error {
        return None;
    }
    let rewritten = |fix: &Fix| scalar.write(&fix.edits.last()?.text, fix.safe);
    let fixes: Vec<Fix> = match fault.cure {
        Some(Cure::Quote) => {
            scalar.quote(fault.finding.fixes[0].safe).filter(|_| may_become(true, scalar, uses)).into_iter().collect()
        }
        _ if is_octal || !may_become(false, scalar, uses) => Vec::new(),
        _ => fault.finding.fixes.iter().filter_map(rewritten).collect(),
    };
    Some(retold(fault, used.is_sure(), span, &format!("{template} hands this on as it is; ")).with_fixes(fixes))
}

/// What Go prints for a number or a boolean, if that is not how it is spelt.
fn reprinted(used: &Use<'_>) -> Option<String> {
    let spelling = used.setting.spelling.as_deref().filter(|_| used.way == Way::Printed)?;
    used.setting.printed().filter(|printed| !printed.eq_ignore_ascii_case(spelling))
}

fn changed(scalar: &Scalar<'_>, used: &Use<'_>, uses: &[Use<'_>]) -> Option<Finding> {
    let landing = used.landing;
    let report = |message| scalar.report(&changed_by_helm::RULE, Severity::Warning, message);
    let quote = |safe| scalar.quote(safe).filter(|_| may_become(true, scalar, uses));
    if let Way::Garbled(verb) = used.way {
        let advice = if verb == 'd' { "pass it through `int`" } else { "use `%v`, or quote the value" };
        let message = format!("{}, so `printf` prints {} for `%{verb}`: {advice}", read(scalar), code(&landing.text));
        return Some(report(message).with_fixes(quote(false).filter(|_| verb != 'd')));
    }
    let printed = reprinted(used)?;
    let is_version = lost_text::names_version(scalar.path.last_key());
    let takes_text = landing.expectation.is_some_and(|field| field.is_string_only());
    let matters = match landing.standing {
        Standing::Whole => takes_text,
        Standing::Loose => false,
        _ if landing.expectation.is_some_and(|field| field.is_numeric() || field.is_boolean()) => false,
        Standing::Inside if takes_text => true,
        // Whatever reads the text from here on most likely takes 0.5 for 0.50.
        _ => is_version || scalar.text.trim_end_matches('0').trim_end_matches('.') != printed,
    };
    let has_exponent = matches!(used.setting.content, Content::Number(_)) && printed.contains("e+");
    let advice = if has_exponent { ": quote it, or pass it through `int64`" } else { "" };
    let message = format!("{} and prints it as {} in {}{advice}", read(scalar), code(&printed), landing.field);
    matters.then(|| report(message).with_fixes(quote(is_version)))
}
