//! Rules about what one scalar is read as.

mod ambiguity;
pub(crate) mod ambiguous_boolean;
pub(crate) mod ambiguous_number;
mod ambiguous_timestamp;
mod ambiguous_value;
pub(crate) mod decimal_file_mode;
mod evidence;
mod key_changes;
pub(crate) mod lost_text;
mod misleading_tag;
pub(crate) mod quoted_port;
mod quotes_lost;
mod reader_mismatch;
pub(crate) mod reporting;
pub(crate) mod type_mismatch;
mod unsupported_yaml;

use yamlens_consumers::Scalar;
use yamlens_model::{Advice, Finding};

use super::{CHECKS, Rule};
use crate::Trait;

/// The most specific come first.
pub(super) const RULES: &[&Rule] = &[
    &quotes_lost::RULE,
    &unsupported_yaml::RULE,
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
];

/// A scalar's one finding: that of the first rule that has any.
pub(crate) fn first_finding(scalar: &Scalar<'_>) -> Option<Finding> {
    let finding = CHECKS.scalar.iter().find_map(|check| check(scalar))?;
    match scalar.context.releases {
        Some(releases) if Trait::BlamesDeclaredTool.holds_for(&finding) => {
            Some(finding.with_advice(Advice::Sentence(releases.into())))
        }
        _ => Some(finding),
    }
}
