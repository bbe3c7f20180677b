//! Reports each unresolved merge conflict once, instead of each of its markers.

use yamlens_model::{Finding, Severity, Span};
use yamlens_syntax::Source;

use crate::Trait;
use crate::rules::syntax::syntax_error::{self, is_fatal};

const OPENING: &str = "<<<<<<< ";
const CLOSING: &str = ">>>>>>> ";

pub(crate) fn report_once(findings: &mut Vec<Finding>, source: &Source) {
    if !findings.iter().any(is_fatal) {
        return;
    }
    let conflicts = conflicts_in(source);
    findings.retain(|finding| {
        let next = conflicts.partition_point(|conflict| conflict.end <= finding.span.start);
        let is_inside = conflicts.get(next).is_some_and(|conflict| conflict.contains(&finding.span.start));
        !(is_inside && Trait::Layout.holds_for(finding))
    });
    for conflict in conflicts {
        let span = conflict.start..conflict.start + OPENING.trim_end().len();
        let message = "a merge conflict begins here: keep one side, and remove the markers";
        findings.push(Finding::new(syntax_error::RULE.name, Severity::Error, span, message.into()));
    }
}

/// The outermost ones, in order.
fn conflicts_in(source: &Source) -> Vec<Span> {
    let (mut conflicts, mut open) = (Vec::new(), Vec::new());
    for segment in source.segments() {
        // This runs on each keystroke in a broken line, and to go through all lines would take longer than the check.
        if open.is_empty() && memchr::memchr(b'<', segment.text().as_bytes()).is_none() {
            continue;
        }
        let mut start = segment.span().start;
        for line in segment.text().split_inclusive('\n') {
            if line.starts_with(OPENING) {
                open.push(start);
            } else if line.starts_with(CLOSING)
                && let Some(opened_at) = open.pop()
                && open.is_empty()
            {
                conflicts.push(opened_at..start + line.len());
            }
            start += line.len();
        }
    }
    conflicts
}
