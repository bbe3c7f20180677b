//! GitLab's code quality report.

use serde_json::{Value as Json, json};
use yamlens_analysis::Severity;

use crate::cli::report::{Report, Results};

pub(super) fn report(results: &Results) -> Json {
    let issue = |report: &Report| {
        let path = &report.path;
        let severity = match report.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
            Severity::Hint => "info",
        };
        json!({
            "description": report.message,
            "check_name": report.rule,
            "fingerprint": report.tracking.as_ref().map(|tracking| tracking.id(path)),
            "severity": severity,
            "location": { "path": path, "lines": { "begin": report.region.line, "end": report.region.end_line } },
        })
    };
    results.findings.iter().map(issue).collect()
}
