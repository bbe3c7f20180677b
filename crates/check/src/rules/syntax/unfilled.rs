//! The `syntax-error` findings in a file that nothing fills in before it is parsed.
//!
//! The tree hides a placeholder and what stands around it. In a workflow, `${{ … }}` is ordinary text to the parser.

use yamlens_consumers::Context;
use yamlens_model::file::File;
use yamlens_model::{Finding, Fix, Severity};
use yamlens_syntax::{Kind, Style};

use super::syntax_error::RULE;
use crate::rules::Entry;

pub(super) fn check_value(entry: &Entry<'_>) -> Option<Finding> {
    let value = entry.child.value;
    let is_hidden = value.is_opaque() && value.kind() == Kind::Scalar(Style::Plain);
    if !is_hidden || !entry.walker.context.is_parsed_as_written {
        return None;
    }
    let written = value.written();
    // A broken line has its own finding, and so has a value that begins with `{{`.
    if !written.contains('$') || written.starts_with(['{', '"', '\'']) || entry.document_has_faults() {
        return None;
    }
    let text = written.split(" #").next()?;
    let problem = if value.in_flow() && text.contains("${{") {
        "between brackets, the `{` of an expression ends a bare value"
    } else if text.contains(": ") || text.ends_with(':') {
        "a bare value cannot hold `: ` or end in `:`, even beside an expression"
    } else {
        return None;
    };
    let fix = (!written.contains(['\n', '\r'])).then(|| Fix::quote(value.span(), written));
    Some(Finding::new(RULE.name, Severity::Error, value.span(), format!("{problem}: quote it")).with_fixes(fix))
}

/// The lines that hold nothing but an expression and belong to no value. The tree leaves them out.
pub(super) fn check_lines(file: File<'_>, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !context.is_parsed_as_written {
        return findings;
    }
    for segment in file.source.noteworthy().filter(|segment| segment.is_templated()) {
        let text = segment.text();
        for (at, opener) in text.match_indices("${{") {
            let (before, start) = (text[..at].trim_end_matches(' '), segment.span().start + at);
            let begins_line = before.is_empty() || before.ends_with(['\n', '\r']);
            // Further in, it may be the value of the key above.
            let is_unindented = before.len() == at;
            if begins_line && is_unindented {
                let message = "this line belongs to no key or item: indent it like the text above";
                findings.push(Finding::new(RULE.name, Severity::Error, start..start + opener.len(), message.into()));
            }
        }
    }
    findings
}
