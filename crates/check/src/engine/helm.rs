//! Walks what a chart's templates print, and calls the rules at both ends: in a template, and in a values file.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use yamlens_consumers::chart::{installers, layout, values};
use yamlens_consumers::{ChartPart, Context, Scalar, Walker};
use yamlens_deploy::helm::{Followed, Interest, OpenTemplate, Surroundings, Use, Uses};
use yamlens_gotemplate::Output;
use yamlens_model::endings::is_yaml_file;
use yamlens_model::file::File;
use yamlens_model::{Caveat, Finding, Severity};

use crate::Trait;
use crate::report::rivals;
use crate::rules::CHECKS;
use crate::rules::scalar::ambiguous_boolean;
use crate::rules::template::{
    Printed, SCALAR_RULES, UsedValue, at_action, at_value, broken_reference, helm_versions, misprinted, not_followed,
    output_findings,
};

pub(super) fn findings(file: File<'_>, context: &Context) -> Vec<Finding> {
    match context.profile().chart_part {
        Some(ChartPart::Template) => in_template(file),
        Some(ChartPart::Values) => in_values(file, context, Blame::Value),
        Some(ChartPart::Description) => in_description(file),
        None => Vec::new(),
    }
}

/// What is wrong with the objects because of a value in Chart.yaml, such as a name with a capital letter.
fn in_description(file: File<'_>) -> Vec<Finding> {
    let Some(uses) = file.folder().and_then(|chart| Uses::of(file, chart, SCALAR_RULES)) else { return Vec::new() };
    let mut findings = Vec::new();
    for traced in uses.templates() {
        let blamed = traced.output_findings().into_iter().filter(|(it, value)| it.blames_value && uses.is_here(value));
        findings.extend(blamed.filter_map(|(it, value)| output_findings::at_value(it, value, &traced, file.source)));
    }
    findings
}

/// Whose faults a values file is marked with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blame {
    /// Those that no template's own check reports.
    Value,
    /// Those that a chart's defaults cause, and that are reported in its templates.
    Template,
}

/// Corrects the findings of a file's own text by what the chart does with that text.
pub(super) fn amend(findings: &mut Vec<Finding>, file: File<'_>, context: &Context) {
    match context.profile().chart_part {
        Some(ChartPart::Template) => {
            let is_dead =
                |finding: &Finding| followed(file).dead_branches.iter().any(|it| it.contains(&finding.span.start));
            let has_broken_blocks = OpenTemplate::of(file).template.has_broken_blocks();
            let is_knock_on = |finding: &Finding| has_broken_blocks && Trait::Layout.holds_for(finding);
            findings.retain(|finding| !is_dead(finding) && !is_knock_on(finding));
        }
        Some(ChartPart::Values) => {
            let rests_on_name =
                |it: &&mut Finding| ambiguous_boolean::RULE.reported(it) && it.severity() == Severity::Warning;
            for finding in findings.iter_mut().filter(rests_on_name) {
                let uses = layout::chart_for_values(file).and_then(|chart| Uses::of(file, &chart, SCALAR_RULES));
                let start = finding.span.start;
                if uses.is_some_and(|uses| {
                    uses.is_read(start) && !uses.all().any(|it| it.value.origin.span.start == start)
                }) {
                    finding.add_caveat(Caveat::OnlyTested);
                }
            }
        }
        Some(ChartPart::Description) | None => {}
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct AllBranches;

fn followed(file: File<'_>) -> Arc<Followed> {
    file.cached(&AllBranches, |file| OpenTemplate::of(file).follow(Interest::Faults, SCALAR_RULES, file))
}

fn in_template(file: File<'_>) -> Vec<Finding> {
    let open = OpenTemplate::of(file);
    let followed = followed(file);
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
    add_output_findings(&mut findings, &open, &followed, file);
    if let Some(chart) = layout::chart_of_template(file) {
        let around = Surroundings { chart, lookup: file.lookup };
        let failures = followed.failures.iter();
        findings.extend(failures.filter_map(|failure| broken_reference::missing_template(failure, &open, &around)));
        findings.extend(followed.failures.iter().filter_map(|failure| broken_reference::wrong_dot(failure, &open)));
        findings.extend(followed.failures.iter().filter_map(|it| broken_reference::wrong_argument_count(it, &open)));
        let mut unset = BTreeSet::new();
        for reference in followed.bad_references(&around) {
            let finding = broken_reference::bad_value(&reference, &open.template, open.is_enabled, &around);
            // A mapping that is not set is one mistake, however many of its fields the template reads.
            let mut is_repeat =
                |it: &Finding| it.caveats.contains(&Caveat::ValueMayBeGiven) && !unset.insert(reference.path.clone());
            findings.extend(finding.filter(|it| !is_repeat(it)));
        }
    }
    if file.path.is_some_and(is_yaml_file) {
        findings.extend(misprinted::indented_start(file.source.rope()));
    }
    let problems = open.template.problems.iter().chain(&followed.limit);
    findings.extend(problems.map(|(span, problem)| not_followed::finding(span.clone(), *problem)));

    // An action may print many things. It keeps its most severe finding, and of those the first.
    rivals::merge(&mut findings);
    findings
}

/// A scalar that is misread can break its whole line, which is then no second finding.
fn add_output_findings(findings: &mut Vec<Finding>, open: &OpenTemplate, followed: &Followed, file: File<'_>) {
    let line_of = |finding: &Finding| file.source.rope().byte_to_line(finding.span.start);
    let errors = findings.iter().filter(|finding| finding.severity() == Severity::Error);
    let faulty_lines: Vec<usize> = errors.map(line_of).collect();
    let expects_values = || {
        layout::chart_of_template(file)
            .is_some_and(|chart| Surroundings { chart, lookup: file.lookup }.expects_values())
    };
    let of_output = followed
        .output_findings
        .iter()
        .filter(|output_finding| !(output_finding.needs_value && expects_values()))
        .filter_map(|output_finding| output_findings::at_action(output_finding, open, followed));
    findings.extend(of_output.filter(|finding| !faulty_lines.contains(&line_of(finding))));
}

pub(super) fn in_values(file: File<'_>, context: &Context, blame: Blame) -> Vec<Finding> {
    let Some(uses) = layout::chart_for_values(file).and_then(|chart| Uses::of(file, &chart, SCALAR_RULES)) else {
        return Vec::new();
    };
    let mut uses_by_offset: BTreeMap<usize, Vec<Use<'_>>> = BTreeMap::new();
    for used in uses.all() {
        uses_by_offset.entry(used.value.origin.span.start).or_default().push(used);
    }
    uses_by_offset.retain(|_, uses| !uses.iter().all(arrives_unharmed));
    let of_scalars =
        uses_by_offset.iter().filter_map(|(offset, uses)| check_value(*offset, uses, file, context, blame));
    let second_document = values::later_documents(file.source).next().map(|root| root.span().start);
    let of_output = output_findings_in_values(&uses, file, blame).into_iter().map(|finding| {
        helm_versions::eased_if(second_document.is_some_and(|start| start <= finding.span.start), finding)
    });
    let mut findings: Vec<Finding> = of_scalars.chain(of_output).collect();
    rivals::merge(&mut findings);
    findings
}

fn output_findings_in_values(uses: &Uses, file: File<'_>, blame: Blame) -> Vec<Finding> {
    let mut findings = Vec::new();
    for traced in uses.templates() {
        // A template's own check knows the defaults of its chart, and no other values.
        let usual_blame = if layout::holds_defaults(file, traced.chart()) { Blame::Template } else { Blame::Value };
        for (output_finding, value) in traced.output_findings() {
            let is_blamed = blame == if output_finding.blames_value { Blame::Value } else { usual_blame };
            if is_blamed && uses.is_here(value) {
                findings.extend(output_findings::at_value(output_finding, value, &traced, file.source));
            }
        }
        let around = Surroundings { chart: traced.chart(), lookup: file.lookup };
        for reference in traced.bad_references(blame == Blame::Template, file.lookup) {
            let is_here = |value: &_| uses.is_here(value);
            if reference.is_false_as_text() {
                let is_marked = blame == Blame::Value && reference.value.is_some_and(is_here);
                findings.extend(
                    is_marked.then(|| output_findings::false_as_text(&reference, &traced, file.source)).flatten(),
                );
            // Every file that adds to a mapping would be marked for what the defaults lack.
            } else if blame == usual_blame && (reference.value.is_some() || blame == Blame::Template) {
                findings.extend(output_findings::reference_at_value(
                    &reference,
                    &traced,
                    &around,
                    is_here,
                    file.source,
                ));
            }
        }
    }
    findings
}

/// Most values land as they are written, in a field that takes them. No rule has anything to say about those.
fn arrives_unharmed(used: &Use<'_>) -> bool {
    used.landing.fault.is_none() && !matches!(used.output, Output::Garbled(_)) && used.respelt().is_none()
}

/// For a default that is empty.
fn is_default_given_at_install(walker: &Walker<'_>, file: File<'_>) -> bool {
    let keys: Vec<&str> = walker.path().keys().collect();
    let chart = layout::chart_of_values(file).filter(|chart| layout::holds_defaults(file, chart));
    chart.is_some_and(|chart| installers::is_given_at_install(&keys, chart, file.lookup))
}

fn check_value(offset: usize, uses: &[Use<'_>], file: File<'_>, context: &Context, blame: Blame) -> Option<Finding> {
    let node = file.source.leaf_before(offset).filter(|node| node.span().start == offset)?;
    let mut walker = Walker::new(file, context);
    let place = walker.go_to(node);
    let scalar = Scalar::new(node, false, &place, &walker)?;
    if node.text().is_empty() && is_default_given_at_install(&walker, file) {
        return None;
    }
    let value = UsedValue { scalar: &scalar, uses, file };
    let finding = match blame {
        Blame::Value => {
            at_value::finding(&value).or_else(|| CHECKS.used_value.iter().find_map(|check| check(&value)))?
        }
        Blame::Template => at_value::echo(&value).filter(|_| at_value::finding(&value).is_none())?,
    };
    let second_document =
        values::later_documents(file.source).next().filter(|_| context.profile().chart_part.is_some());
    Some(helm_versions::eased_if(second_document.is_some_and(|root| root.span().start <= offset), finding))
}
