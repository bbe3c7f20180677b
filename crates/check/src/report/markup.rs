//! Reports once a text that has been saved in the wrong form: a web page from the wrong address, Markdown, the output of
//! `kubectl describe`, or documents that have kept the indentation of the page or script that they were copied from.

use yamlens_model::{Finding, Severity};
use yamlens_syntax::Source;

use crate::rules::syntax::syntax_error::{self, is_fatal};

const MAX_LINE_CHARS: usize = 80;

const OPENINGS: [&str; 3] = ["<!doctype", "<html", "<?xml"];

pub(crate) fn report_once(findings: &mut Vec<Finding>, source: &Source) {
    let worst = findings.iter().map(Finding::severity).max().filter(|worst| *worst > Severity::Hint);
    let Some((first, worst)) = source.segments().next().zip(worst) else { return };
    if is_description(first.text()) {
        let message = "this is the output of `kubectl describe`, not YAML: `kubectl get -o yaml` prints that".into();
        *findings = vec![Finding::new(syntax_error::RULE.name, worst, 0.."Name".len(), message)];
    }
    if !findings.iter().any(is_fatal) {
        return;
    }
    let content = first.text().trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let opens_it = |opening: &&str| content.get(..opening.len()).is_some_and(|it| it.eq_ignore_ascii_case(opening));
    if let Some(opening) = OPENINGS.into_iter().find(opens_it) {
        let start = first.text().len() - content.len();
        let message = "this file is HTML or XML, not YAML".into();
        *findings = vec![Finding::new(syntax_error::RULE.name, Severity::Error, start..start + opening.len(), message)];
    } else if let Some(fence) = findings.iter().filter(|it| is_fatal(it)).find(|it| is_fence(it, source)) {
        let (span, message) = (fence.span.clone(), "this is a fence of Markdown, not YAML: keep only what it encloses");
        findings.retain(|finding| !is_fatal(finding));
        findings.push(Finding::new(syntax_error::RULE.name, Severity::Error, span, message.into()));
    } else if let Some(marker) = findings.iter().filter(|it| is_fatal(it)).find(|it| is_indented_marker(it, source)) {
        let (span, message) = (marker.span.clone(), "a `---` only separates documents at the very start of its line");
        findings.retain(|finding| !(is_fatal(finding) && is_indented_marker(finding, source)));
        findings.push(Finding::new(syntax_error::RULE.name, Severity::Error, span, message.into()));
    }
}

/// kubectl begins with the name, and lines the values up in a column.
fn is_description(text: &str) -> bool {
    text.starts_with("Name:  ") && text.contains("\nLabels:  ")
}

fn is_indented_marker(finding: &Finding, source: &Source) -> bool {
    let line = line_of(finding, source);
    line.starts_with(' ') && line.trim() == "---"
}

/// Whether a finding is on a line that opens a block of code.
fn is_fence(finding: &Finding, source: &Source) -> bool {
    matches!(line_of(finding, source).trim_end(), "```yaml" | "```yml")
}

/// The start of a finding's line. A long one may have many findings.
fn line_of(finding: &Finding, source: &Source) -> String {
    let rope = source.rope();
    rope.line(rope.byte_to_line(finding.span.start)).chars().take(MAX_LINE_CHARS).collect()
}
