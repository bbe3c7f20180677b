//! Lowers the findings in a test's data, which is often wrong because that is what is tested.

use crate::consumers::purpose::{Purpose, purpose_of};
use crate::model::file::File;
use crate::{Finding, Severity};

pub(super) fn excuse(findings: &mut [Finding], file: File<'_>) {
    let mut failing = findings.iter_mut().filter(|finding| finding.severity > Severity::Hint).peekable();
    if failing.peek().is_some() && purpose_of(file) == Purpose::TestData {
        for finding in failing {
            finding.severity = Severity::Hint;
            finding.message += " (in test data, this may be on purpose)";
        }
    }
}
