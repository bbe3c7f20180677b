//! Runs the rules on a file that is embedded in another.

use yamlens_consumers::Walker;
use yamlens_deploy::embedded::Embedded;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};
use yamlens_syntax::Node;

use super::with_checked_segments;
use crate::rules::syntax::not_checked;

/// The findings of the file in `block`, in the offsets of the outer file.
pub(super) fn findings(embedded: &Embedded, block: Node<'_>, walker: &Walker<'_>) -> Vec<Finding> {
    let file = embedded.file(walker.file);
    let refused = file.source.refusal().map(|(why, at)| not_checked::report(at..at, &why.to_string()));
    let mut findings: Vec<Finding> = super::findings(file).iter().cloned().chain(refused).collect();

    // The outer consumer takes any text, and who reads this one is a guess, unless its name says that it is Flink.
    let is_guess = with_checked_segments(file, |all| all.context(0)).is_none_or(|inner| inner.profile().is_yaml());
    for finding in findings.iter_mut().filter(|it| it.severity > Severity::Hint && !it.message.contains(WHOSE)) {
        if is_guess {
            finding.severity = Severity::Warning;
        }
        finding.message += &format!("{WHOSE} {}, which is only text to the file around it", code(file.name()));
    }
    findings.into_iter().map(|finding| embedded.placed(finding, block)).collect()
}

const WHOSE: &str = ". The fault is in the embedded";
