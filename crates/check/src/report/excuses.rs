//! Lowers the findings in files that nobody would mend: a test's data, and other people's packages.

use yamlens_consumers::purpose::{Purpose, purpose_of};
use yamlens_model::file::File;
use yamlens_model::{Caveat, Finding, Severity};

pub(crate) fn excuse(findings: &mut [Finding], file: File<'_>) {
    if findings.iter().all(|finding| finding.severity() == Severity::Hint) {
        return;
    }
    let caveat = match purpose_of(file) {
        Purpose::TestData => Caveat::TestData,
        Purpose::Installed => Caveat::InstalledPackage,
        Purpose::Use | Purpose::Record | Purpose::Test => return,
    };
    findings.iter_mut().for_each(|finding| finding.add_caveat(caveat.clone()));
}
