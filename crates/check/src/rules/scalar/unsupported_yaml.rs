use yamlens_consumers::{Scalar, Unsupported};
use yamlens_model::merge::is_merge_key;
use yamlens_model::wording::code;
use yamlens_model::{Finding, Severity};

use super::reporting::Reporting;
use crate::rules::{Check, Entry};
use crate::{Rule, Trait};

pub(crate) const RULE: Rule = Rule {
    name: "unsupported-yaml",
    summary: "The text is good YAML, but the consumer lacks that part of the language.",
    why: "GitLab loads no file with a bare date in it, and Compose takes none where it wants a string. GitHub has no merge\n\
          keys, and only 32 bits for a number that begins with `0x`. This is an error where the file is rejected, and a\n\
          warning where it only comes to mean something else.",
    example: [".gitlab-ci.yml", "variables:\n  RELEASED: 2031-05-04\n", "variables:\n  RELEASED: \"2031-05-04\"\n"],
    traits: &[Trait::JudgesFields],
    checks: &[Check::Scalar(check), Check::Entry(check_merge)],
};

fn check(scalar: &Scalar<'_>) -> Option<Finding> {
    let (severity, message) = describe(scalar.context.consumer.unsupported(scalar)?, &scalar.written());
    let takes_text = scalar.expectation.is_none_or(|field| field.admits(&yamlens_readers::Value::Str, &scalar.text));
    let quote = if takes_text { scalar.quote(scalar.wants_string()) } else { None };
    Some(scalar.report(&RULE, severity, message).with_fixes(quote))
}

fn check_merge(entry: &Entry<'_>) -> Option<Finding> {
    let key = entry.child.key.filter(|key| entry.place.merged && is_merge_key(*key))?;
    let walker = entry.walker;
    let objection = walker.context.consumer.unsupported_merge(walker.path(), walker.file)?;
    let (severity, message) = describe(objection, key.written());
    Some(Finding::new(RULE.name, severity, key.span(), message))
}

fn describe(objection: Unsupported, written: &str) -> (Severity, String) {
    match objection {
        Unsupported::Rejects(reason) => (Severity::Error, format!("{} {reason}: the file is rejected", code(written))),
        Unsupported::Changes(reason) => (Severity::Warning, format!("{} {reason}", code(written))),
    }
}
