//! Workflow commands, which GitHub Actions shows as annotations.

use yamlens_analysis::Severity;

use crate::cli::report::{Region, Report, Results};

pub(super) fn annotations(results: &Results) -> String {
    let failures =
        results.failures.iter().map(|failure| format!("::error title=yamlens::{}\n", data(&failure.to_string())));
    results.findings.iter().map(annotation).chain(failures).collect()
}

fn annotation(report: &Report) -> String {
    let level = match report.severity {
        Severity::Hint => "notice",
        severity => severity.name(),
    };
    let Region { line, column, end_line, end_column } = report.region;
    // GitHub refuses columns on an annotation of several lines.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    let file = data(&report.path).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::{level} file={file},line={line},endLine={end_line}{columns},title=yamlens ({})::{}\n",
        report.rule,
        data(&report.message)
    )
}

fn data(text: &str) -> String {
    yamlens_analysis::printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
