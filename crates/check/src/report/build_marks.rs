//! Excuses marks such as `@project.version@` and `<- end >`, which are not YAML but which a build replaces before any
//! parser runs.

use yamlens_model::Finding;
use yamlens_model::fill_in::begins_with_marked_name;
use yamlens_syntax::Source;

use crate::rules::syntax::{not_checked, syntax_error};

/// Turns the syntax error at each such value into a hint. Quotes would be no fix: the build may put a number there.
pub(crate) fn excuse(findings: &mut [Finding], source: &Source) {
    let marked = |finding: &Finding| source.rope().byte_slice(finding.span.clone()).to_string();
    let is_template = findings.iter().any(|it| syntax_error::RULE.reported(it) && is_end_of_block(&marked(it)));
    for finding in findings.iter_mut().filter(|finding| syntax_error::RULE.reported(finding)) {
        if is_template || begins_with_marked_name(&marked(finding)) {
            *finding = not_checked::report(finding.span.clone(), "this is not YAML until a build has filled it in");
        }
    }
}

/// `<- end >` or `[[ endif ]]`: a statement between delimiters that a program has chosen for its own templates.
fn is_end_of_block(line: &str) -> bool {
    let word = line.trim_matches(|c: char| c.is_ascii_punctuation() || c.is_whitespace());
    line.starts_with(['<', '[', '(', '%', '@']) && matches!(word, "end" | "endif" | "endfor")
}
