//! Rules about text that cannot be read.

pub(crate) mod not_checked;
pub(crate) mod syntax_error;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&syntax_error::RULE, &not_checked::RULE];
