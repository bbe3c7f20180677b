//! Rules about text that cannot be read.

pub mod not_checked;
pub mod syntax_error;
mod unfilled;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&syntax_error::RULE, &not_checked::RULE];
