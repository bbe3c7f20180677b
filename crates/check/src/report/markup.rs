//! Reports once a page that has been saved in place of a YAML file: a download from the wrong address, or Markdown.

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
    } else if let Some(fence) = findings.iter().filter(|it| is_error(it)).find(|it| is_fence(it, source)) {
        let (span, message) = (fence.span.clone(), "this is a fence of Markdown, not YAML: keep only what it encloses");
        findings.retain(|finding| !is_error(finding));
        findings.push(Finding::new(syntax_error::RULE.name, Severity::Error, span, message.into()));
    }
}

/// Whether a finding is on a line that opens a block of code.
fn is_fence(finding: &Finding, source: &Source) -> bool {
    let rope = source.rope();
    let line = rope.line(rope.byte_to_line(finding.span.start)).to_string();
    matches!(line.trim_end(), "```yaml" | "```yml")
}
