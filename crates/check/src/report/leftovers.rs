//! Lowers the findings in manifests and kustomizations that the clusters of their workspace do not deploy.

use yamlens_deploy::graph::is_for_readers;
use yamlens_model::file::File;
use yamlens_model::{Caveat, Finding, Severity};

use crate::Trait;
use crate::rules::object::unknown_kind;
use crate::rules::reference::unresolved_reference;

/// A mistake in such a file is still one, and somebody may apply the file by hand, so an error is a warning. A warning
/// that it no longer fits the files around it, or the versions of today, is only the sign of its disuse.
pub(crate) fn lower(findings: &mut [Finding], file: File<'_>) {
    if !file.usage().is_leftover || findings.iter().all(|finding| finding.severity() == Severity::Hint) {
        return;
    }
    let is_for_readers = file.folder().is_some_and(|folder| is_for_readers(folder, file.lookup));
    for finding in findings {
        let is_about_build = Trait::JudgesBuild.holds_for(finding);
        let is_harmless = match finding.severity() {
            // Documentation shows only what it is about.
            Severity::Error => is_for_readers && (Trait::Absence.holds_for(finding) || is_about_build),
            _ => is_for_readers || unknown_kind::RULE.reported(finding) || is_about_build,
        };
        // A file that has been forgotten gets a finding which says so.
        if !unresolved_reference::RULE.reported(finding) {
            finding.add_caveat(Caveat::Leftover);
        }
        if is_harmless {
            finding.harm = Severity::Hint;
        }
    }
}
