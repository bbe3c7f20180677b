//! Lowers the findings in files that nobody would mend: a test's data, and other people's packages.

use yamlens_consumers::purpose::{Purpose, purpose_of};
use yamlens_model::file::File;
use yamlens_model::{Finding, Severity};

pub(super) fn excuse(findings: &mut [Finding], file: File<'_>) {
    let mut failing = findings.iter_mut().filter(|finding| finding.severity > Severity::Hint).peekable();
    let reason = match failing.peek().map(|_| purpose_of(file)) {
        Some(Purpose::TestData) => " (in test data, this may be on purpose)",
        Some(Purpose::Installed) => " (this file belongs to an installed package)",
        _ => return,
    };
    for finding in failing {
        finding.severity = Severity::Hint;
        finding.message += reason;
    }
}
