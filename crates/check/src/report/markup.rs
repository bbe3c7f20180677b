//! Reports once a web page that has been saved in place of a YAML file, as a download from the wrong address is.

use yamlens_model::{Finding, Severity};
use yamlens_syntax::Source;

use crate::rules::syntax::syntax_error;

const OPENINGS: [&str; 3] = ["<!doctype", "<html", "<?xml"];

pub(crate) fn report_once(findings: &mut Vec<Finding>, source: &Source) {
    let is_error = |finding: &Finding| syntax_error::RULE.reported(finding) && finding.severity() == Severity::Error;
    let Some(first) = source.segments().next().filter(|_| findings.iter().any(is_error)) else { return };
    let content = first.text().trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let opens_it = |opening: &&str| content.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening));
    if let Some(opening) = OPENINGS.into_iter().find(opens_it) {
        let start = first.text().len() - content.len();
        let message = "this file is HTML or XML, not YAML".into();
        *findings = vec![Finding::new(syntax_error::RULE.name, Severity::Error, start..start + opening.len(), message)];
    }
}
