//! Walks what a chart's templates print, and calls the rules at both ends: in a template, and in a values file.

use std::collections::BTreeMap;

use yamlens_gotemplate::Output;

use crate::Finding;
use crate::consumers::chart::{layout, values};
use crate::consumers::{ChartPart, Context, Scalar, Walker};
use crate::flow::helm::{Interest, OpenTemplate, Use, Uses};
use crate::model::file::File;
use crate::rules::CHECKS;
use crate::rules::template::{Printed, SCALAR_RULES, UsedValue, at_action, at_value, helm_versions, not_followed};

pub(super) fn findings(file: File<'_>, context: &Context) -> Vec<Finding> {
    match context.profile().chart_part {
        Some(ChartPart::Template) => in_template(file),
        Some(ChartPart::Values) => in_values(file, context),
        Some(ChartPart::Description) | None => Vec::new(),
    }
}

fn in_template(file: File<'_>) -> Vec<Finding> {
    let open = OpenTemplate::of(file);
    let followed = open.follow(Interest::Faults, SCALAR_RULES, file);
    let mut reporter = at_action::Reporter::default();
    let mut findings = Vec::new();
    for landing in &followed.landings {
        let printed = Printed { landing, open: &open, followed: &followed };
        findings.extend(match &landing.fault {
            Some(fault) => reporter.finding(&printed, fault).map(|finding| {
                let value = followed.value_of(landing);
                helm_versions::eased_if(
                    value.is_some_and(|value| values::is_in_later_document(value, file.lookup)),
                    finding,
                )
            }),
            None => CHECKS.printed.iter().find_map(|check| check(&printed)),
        });
    }
    let problems = open.template.problems.iter().chain(&followed.limit);
    findings.extend(problems.map(|(span, problem)| not_followed::finding(span.clone(), *problem)));

    // An action may print many things. It keeps its most severe finding, and of those the first.
    findings.sort_by_key(|finding| (finding.span.start, finding.span.end, std::cmp::Reverse(finding.severity)));
    findings.dedup_by_key(|finding| finding.span.clone());
    findings
}

fn in_values(file: File<'_>, context: &Context) -> Vec<Finding> {
    let Some(uses) = layout::chart_for_values(file).and_then(|chart| Uses::of(file, &chart, SCALAR_RULES)) else {
        return Vec::new();
    };
    let mut uses_by_offset: BTreeMap<usize, Vec<Use<'_>>> = BTreeMap::new();
    for used in uses.all() {
        uses_by_offset.entry(used.value.span.start).or_default().push(used);
    }
    uses_by_offset.retain(|_, uses| !uses.iter().all(arrives_unharmed));
    uses_by_offset.iter().filter_map(|(offset, uses)| check_value(*offset, uses, file, context)).collect()
}

/// Most values land as they are written, in a field that takes them. No rule has anything to say about those.
pub(super) fn arrives_unharmed(used: &Use<'_>) -> bool {
    used.landing.fault.is_none() && !matches!(used.output, Output::Garbled(_)) && used.respelt().is_none()
}

pub(super) fn check_value(offset: usize, uses: &[Use<'_>], file: File<'_>, context: &Context) -> Option<Finding> {
    let node = file.source.leaf_before(offset).filter(|node| node.span().start == offset)?;
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(node);
    let scalar = Scalar::new(node, false, &place, &walker)?;
    let value = UsedValue { scalar: &scalar, uses, file };
    let finding = at_value::finding(&value).or_else(|| CHECKS.used_value.iter().find_map(|check| check(&value)))?;
    let second_document =
        values::later_documents(file.source).next().filter(|_| context.profile().chart_part.is_some());
    Some(helm_versions::eased_if(second_document.is_some_and(|root| root.span().start <= offset), finding))
}
