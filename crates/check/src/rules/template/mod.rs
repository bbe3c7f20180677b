//! Rules about what a template prints, and about the values that it prints.
//!
//! The scalar rules judge what is printed (`judging`). Their findings are told again where they can be mended: at the
//! action (`at_action`) or at the value (`at_value`). The structure rules judge it too (`objects`), and `output_findings` tells
//! their findings.

mod action_fixes;
pub(crate) mod at_action;
pub(crate) mod at_value;
pub(crate) mod broken_action;
pub(crate) mod broken_reference;
mod changed_by_helm;
pub(crate) mod helm_versions;
mod judging;
pub(crate) mod misprinted;
pub(crate) mod not_followed;
mod objects;
pub(crate) mod output_findings;
mod scopes;
pub(crate) mod text_by_convention;
mod unquoted_action;
pub(crate) mod unread_key;

pub use judging::SCALAR_RULES;
pub(crate) use scopes::{Printed, UsedValue};

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &broken_action::RULE,
    &broken_reference::RULE,
    &changed_by_helm::RULE,
    &helm_versions::RULE,
    &misprinted::RULE,
    &text_by_convention::RULE,
    &unquoted_action::RULE,
    &unread_key::RULE,
];
