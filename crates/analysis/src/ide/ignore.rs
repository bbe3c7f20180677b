//! The edit behind "Ignore on this line".

use std::collections::BTreeSet;

use yamlens_syntax::Source;

use crate::rules::syntax::syntax_error;
use crate::{Edit, Finding};

/// Adds the comment that silences findings of one line. There is none if it would land inside a scalar.
pub(crate) fn ignore_edit(findings: &[Finding], source: &Source) -> Option<Edit> {
    let rope = source.rope();
    let number = rope.byte_to_line(findings.first()?.span.start);
    let (start, line) = (rope.line_to_byte(number), rope.line(number).to_string());
    let rules: BTreeSet<&str> = findings.iter().map(|finding| finding.rule).collect();
    let comment = format!("# yamlens: ignore[{}]", Vec::from_iter(rules).join(", "));
    let end = start + line.trim_end().len();
    // In a block, the finding is an embedded file's, which has comments of its own.
    let splits_scalar = |offset: usize| {
        let leaf = source.leaf_at(offset).filter(|leaf| !leaf.written().starts_with(['|', '>']));
        leaf.is_some_and(|leaf| leaf.span().start < offset && offset < leaf.span().end)
    };
    let is_broken = |finding: &Finding| finding.rule == syntax_error::RULE.name || finding.span.end > end;
    if !(findings.iter().any(is_broken) || splits_scalar(end) || line.trim_start().starts_with('#')) {
        return Some(Edit { span: end..end, text: format!("  {comment}") });
    }
    let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
    let line_end = if rope.line(0).to_string().ends_with("\r\n") { "\r\n" } else { "\n" };
    (!splits_scalar(start)).then(|| Edit { span: start..start, text: format!("{indent}{comment}{line_end}") })
}
