//! Runs the rules over a file, and keeps their findings from one edit to the next.

mod aliases;
mod branches;
mod define_blocks;
pub mod deployed;
mod embedded;
mod helm;
pub mod inline_patches;
mod segments;
mod terraform;
mod visitor;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use yamlens_consumers::ChartPart;
use yamlens_consumers::directive::Directive;
use yamlens_model::file::File;
use yamlens_model::{Finding, Fix, Severity, Span};

use crate::report::{
    broken_blocks, build_marks, cascades, conflicts, excuses, ignores, leftovers, markup, protection, rivals,
};
use crate::rules::syntax::{not_checked, syntax_error};
use crate::rules::{CHECKS, Setup};
pub use segments::{CheckedSegments, inherit_results, with_checked_segments};

#[derive(Clone, PartialEq, Eq, Hash)]
struct AllFindings;

/// The file's findings in order, with the user's levels and ignore comments applied.
pub fn findings(file: File<'_>) -> Arc<Vec<Finding>> {
    file.cached(&AllFindings, |file| with_checked_segments(file, |segments| gather(file, segments)))
}

fn gather(file: File<'_>, segments: &CheckedSegments) -> Vec<Finding> {
    let Some(context) = segments.context(0) else { return Vec::new() };
    let mut findings = Vec::new();
    if context.profile().is_yaml() {
        findings = segments.findings(file.source);
        build_marks::excuse(&mut findings, file.source);
        markup::report_once(&mut findings, file.source);
        conflicts::report_once(&mut findings, file.source);
        broken_blocks::report_once(&mut findings, file.source);
        rivals::merge(&mut findings);
        branches::drop_misplaced(&mut findings, file);
        helm::amend(&mut findings, file, &context);
        findings.extend(define_blocks::findings(file, &context));
    }

    let mut whole_file: Vec<Finding> = CHECKS.file.iter().flat_map(|check| check(file, &context)).collect();
    whole_file.extend(helm::findings(file, &context));
    drop_checked_as_rendered(&mut findings, &whole_file);
    // Those that know the other files come first.
    findings.splice(..0, whole_file);
    rivals::merge(&mut findings);
    deployed::defer_to_releases(&mut findings, file);
    terraform::amend(&mut findings, file, &context);
    deployed::merge(&mut findings, file);
    inline_patches::amend(&mut findings, file, &context);

    // What was made from the file hands its findings on to it.
    if file.nesting == 0 {
        excuses::excuse(&mut findings, file);
        leftovers::lower(&mut findings, file);
    }

    let directives = ignores::all_directives(file, &context);
    findings.extend(check_setup(file, segments, &directives));
    ignores::drop_ignored(&mut findings, &directives, file.source);
    cascades::report_once(&mut findings, file.source);
    apply_levels(&mut findings, &file.settings.levels);

    if file.nesting == 0 {
        protection::protect(&mut findings, file);
    }
    if segments.prefers_single_quotes() {
        findings.iter_mut().flat_map(|finding| &mut finding.fixes).for_each(Fix::use_single_quotes);
    }
    findings.sort_by_key(|finding| (finding.span.start, finding.span.end));
    findings
}

/// For a chart's defaults: the faults that they cause and that are reported in templates, each marked at its value.
pub fn broken_templates(file: File<'_>) -> Vec<Finding> {
    let context = with_checked_segments(file, |segments| segments.context(0));
    let Some(context) = context.filter(|context| context.profile().chart_part == Some(ChartPart::Values)) else {
        return Vec::new();
    };
    let mut marks = helm::in_values(file, &context, helm::Blame::Template);
    excuses::excuse(&mut marks, file);
    drop_outranked(&mut marks, &findings(file), Severity::ge);
    ignores::drop_ignored(&mut marks, &ignores::all_directives(file, &context), file.source);
    apply_levels(&mut marks, &file.settings.levels);
    marks
}

/// A line of a template that is found to be broken once it is rendered has been checked after all.
fn drop_checked_as_rendered(findings: &mut Vec<Finding>, of_rendered: &[Finding]) {
    for broken in of_rendered.iter().filter(|finding| syntax_error::RULE.reported(finding)) {
        let overlaps = |span: &Span| span.start < broken.span.end && broken.span.start < span.end;
        findings.retain(|finding| !not_checked::RULE.reported(finding) || !overlaps(&finding.span));
    }
}

fn check_setup(file: File<'_>, segments: &CheckedSegments, directives: &[Directive]) -> Vec<Finding> {
    let setup = Setup { file, directives, context_of: &|segment| segments.context(segment) };
    CHECKS.setup.iter().flat_map(|check| check(&setup)).collect()
}

/// Whether a `# yamlens:` comment or a schema has failed to take effect, even if the user has silenced that.
pub fn has_broken_setup(file: File<'_>) -> bool {
    with_checked_segments(file, |segments| {
        let Some(context) = segments.context(0) else { return false };
        let findings = check_setup(file, segments, &ignores::all_directives(file, &context));
        findings.iter().any(|finding| finding.severity() > Severity::Hint)
    })
}

/// Drops each finding that has a rival at its span, if `wins` holds for the rival's severity against its own.
fn drop_outranked(findings: &mut Vec<Finding>, rivals: &[Finding], wins: fn(&Severity, &Severity) -> bool) {
    let rivals: FxHashMap<&Span, Severity> = rivals.iter().map(|rival| (&rival.span, rival.severity())).collect();
    findings.retain(|finding| !rivals.get(&finding.span).is_some_and(|rival| wins(rival, &finding.severity())));
}

/// A level of `None` turns a rule off.
fn apply_levels(findings: &mut Vec<Finding>, levels: &[(String, Option<Severity>)]) {
    findings.retain_mut(|finding| match levels.iter().find(|(rule, _)| rule == finding.rule) {
        Some((_, Some(level))) => {
            finding.level = Some(*level);
            true
        }
        Some((_, None)) => false,
        None => true,
    });
}
