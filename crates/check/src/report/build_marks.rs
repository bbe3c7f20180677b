//! Excuses values such as `@project.version@`, which are not YAML but which a build replaces before any parser runs.

use yamlens_model::Finding;
use yamlens_model::fill_in::begins_with_marked_name;
use yamlens_syntax::Source;

use crate::rules::syntax::{not_checked, syntax_error};

/// Turns the syntax error at each such value into a hint. Quotes would be no fix: the build may put a number there.
pub(crate) fn excuse(findings: &mut [Finding], source: &Source) {
    for finding in findings.iter_mut().filter(|finding| syntax_error::RULE.reported(finding)) {
        if begins_with_marked_name(&source.rope().byte_slice(finding.span.clone()).to_string()) {
            *finding = not_checked::report(finding.span.clone(), "this is not YAML until a build has filled it in");
        }
    }
}
