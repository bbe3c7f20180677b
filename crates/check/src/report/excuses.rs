//! Lowers the findings in files that nobody would mend: archives, a test's data, other people's packages, and what a
//! kustomization has commented out.

use yamlens_consumers::purpose::{Purpose, purpose_of};
use yamlens_model::file::File;
use yamlens_model::{Caveat, Finding, Severity};

use crate::Trait;

pub(crate) fn excuse(findings: &mut [Finding], file: File<'_>) {
    if findings.iter().all(|finding| finding.severity() == Severity::Hint) {
        return;
    }
    let caveat = match purpose_of(file) {
        Purpose::TestData => Caveat::TestData,
        Purpose::Archived => Caveat::Archived,
        Purpose::Installed => Caveat::InstalledPackage,
        _ if file.usage().is_commented_out => Caveat::Retired,
        Purpose::Use | Purpose::Record | Purpose::Test => return,
    };
    // What does not parse is wrong whatever becomes of the file.
    let is_excused = |finding: &&mut Finding| caveat != Caveat::Retired || !Trait::Parsing.holds_for(finding);
    findings.iter_mut().filter(is_excused).for_each(|finding| finding.add_caveat(caveat.clone()));
}
