//! Rules about what one scalar is read as.

mod ambiguity;
mod ambiguous_boolean;
mod ambiguous_number;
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
use yamlens_model::Finding;

use super::{CHECKS, Rule};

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
    let mut finding = CHECKS.scalar.iter().find_map(|check| check(scalar))?;
    let blames_declared_tool = [quotes_lost::RULE.name, reader_mismatch::RULE.name].contains(&finding.rule);
    if let Some(releases) = scalar.context.releases.filter(|_| blames_declared_tool) {
        finding.message += &format!(". {releases}");
    }
    Some(finding)
}
