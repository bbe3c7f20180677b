//! GitLab's code quality report.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};
use yamlens_analysis::Severity;

use crate::cli::report::{Report, Results};
use crate::cli::selection::shown;
use crate::disk::paths::absolute;

pub(super) fn report(results: &Results) -> Json {
    let cwd = std::env::current_dir().unwrap_or_default();
    // GitLab wants paths from the top of the repository, wherever the job has gone since it began there.
    let top = std::env::var_os("CI_PROJECT_DIR").and_then(|top| PathBuf::from(top).canonicalize().ok());
    let top = top.filter(|top| cwd.starts_with(top)).unwrap_or_else(|| cwd.clone());
    let issue = |report: &Report| {
        let path = shown(&top, &absolute(&cwd, Path::new(&report.path)));
        let severity = match report.severity {
            Severity::Error => "major",
            Severity::Warning => "minor",
            Severity::Hint => "info",
        };
        json!({
            "description": report.message,
            "check_name": report.rule,
            "fingerprint": report.tracking.as_ref().map(|tracking| tracking.id(&path)),
            "severity": severity,
            "location": { "path": path, "lines": { "begin": report.region.line, "end": report.region.end_line } },
        })
    };
    results.findings.iter().map(issue).collect()
}
