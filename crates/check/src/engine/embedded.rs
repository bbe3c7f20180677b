//! Runs the rules on a file that is embedded in another.

use yamlens_consumers::Walker;
use yamlens_deploy::embedded::Embedded;
use yamlens_model::{Caveat, Finding};
use yamlens_syntax::Node;

use super::with_checked_segments;
use crate::rules::syntax::not_checked;

/// The findings of the file in `block`, in the offsets of the outer file.
pub(super) fn findings(embedded: &Embedded, block: Node<'_>, walker: &Walker<'_>) -> Vec<Finding> {
    let file = embedded.file(walker.file);
    let refused = file.source.refusal().map(|(why, at)| not_checked::report(at..at, &why.to_string()));
    let mut findings: Vec<Finding> = super::findings(file).iter().cloned().chain(refused).collect();

    // The outer consumer takes any text, and who reads this one is a guess, unless its name says that it is Flink.
    let context = with_checked_segments(file, |all| all.context(0));
    let is_reader_known = context.is_some_and(|inner| !inner.profile().is_yaml());
    for finding in &mut findings {
        finding.add_caveat(Caveat::Embedded { name: file.name().into(), is_reader_known });
    }
    findings.into_iter().map(|finding| embedded.placed(finding, block)).collect()
}
