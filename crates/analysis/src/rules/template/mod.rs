//! Rules about what a template prints, and about the values that it prints.

pub(crate) mod changed_by_helm;
pub(crate) mod unquoted_action;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&changed_by_helm::RULE, &unquoted_action::RULE];
