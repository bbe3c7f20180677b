//! The rules, each in a file with its manual. A new one is a file here and a line in [`RULES`].

mod ambiguity;
mod ambiguous_boolean;
mod ambiguous_number;
mod ambiguous_timestamp;
mod ambiguous_value;
pub(crate) mod changed_by_helm;
pub(crate) mod decimal_file_mode;
pub(crate) mod flink_comment;
pub(crate) mod flink_dropped_line;
pub(crate) mod flink_nested_key;
pub(crate) mod flink_quoted;
pub(crate) mod invalid_directive;
pub(crate) mod key_changes;
pub(crate) mod lost_text;
mod misleading_tag;
pub(crate) mod not_checked;
pub(crate) mod quoted_port;
mod quotes_lost;
mod reader_mismatch;
pub(crate) mod schema_error;
pub(crate) mod syntax_error;
pub(crate) mod type_mismatch;
pub(crate) mod unquoted_action;

use crate::Finding;
use crate::scalar::Scalar;

/// A scalar gets the finding of the first rule that has one, so the most specific come first.
pub const RULES: &[&Rule] = &[
    &quotes_lost::RULE,
    &type_mismatch::RULE,
    &quoted_port::RULE,
    &decimal_file_mode::RULE,
    &misleading_tag::RULE,
    &reader_mismatch::RULE,
    &key_changes::RULE,
    &lost_text::RULE,
    &ambiguous_boolean::RULE,
    &ambiguous_number::RULE,
    &ambiguous_timestamp::RULE,
    &ambiguous_value::RULE,
    &changed_by_helm::RULE,
    &unquoted_action::RULE,
    &flink_quoted::RULE,
    &flink_comment::RULE,
    &flink_nested_key::RULE,
    &flink_dropped_line::RULE,
    &syntax_error::RULE,
    &not_checked::RULE,
    &schema_error::RULE,
    &invalid_directive::RULE,
];

pub struct Rule {
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    why: &'static str,
    /// The name of the file in the examples, a text that breaks the rule, and one that does not. Tests run both.
    pub example: [&'static str; 3],
    /// Rules about more than one scalar are called by whoever knows about that.
    check: Option<fn(&Scalar<'_>) -> Option<Finding>>,
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Self> {
        RULES.iter().copied().find(|rule| rule.name == name)
    }

    /// The rule's manual, in Markdown.
    pub fn manual(&self) -> String {
        let Self { name, summary, why, example: [file, wrong, right], .. } = self;
        let place = if *file == "app.yaml" { String::new() } else { format!(", in `{file}`") };
        format!(
            "## {name}\n\n{summary}\n\n{why}\n\nReported{place}:\n\n```yaml\n{wrong}```\n\nInstead:\n\n```yaml\n{right}```\n"
        )
    }
}

pub(crate) fn first_finding(scalar: &Scalar<'_>) -> Option<Finding> {
    RULES.iter().find_map(|rule| rule.check?(scalar))
}
