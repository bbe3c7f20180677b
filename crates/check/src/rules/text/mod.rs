//! Text that is valid YAML, but does not say what its author meant.
//!
//! These rules see every entry of every file, so each begins with a test that costs next to nothing. They are
//! heuristics: each reports only on evidence, which its manual names.

mod cut_by_comment;
pub(crate) mod duplicate_key;
mod folded_script;
mod invalid_json;
mod joined_item;
mod lines;
mod naming;
mod pasted_character;
mod shell;
pub(crate) mod split_by_colon;
mod swallowed_value;
mod trailing_newline;
mod unescaped_heredoc;
mod unfolded_line;
mod unintended_escape;
mod unquoted_braces;
mod wrong_unit;

use yamlens_consumers::Context;
use yamlens_syntax::{Fault, FaultKind};

use crate::Rule;

pub(super) const RULES: &[&Rule] = &[
    &duplicate_key::RULE,
    &cut_by_comment::RULE,
    &swallowed_value::RULE,
    &split_by_colon::RULE,
    &joined_item::RULE,
    &invalid_json::RULE,
    &folded_script::RULE,
    &unfolded_line::RULE,
    &trailing_newline::RULE,
    &pasted_character::RULE,
    &unintended_escape::RULE,
    &wrong_unit::RULE,
    &unquoted_braces::RULE,
    &unescaped_heredoc::RULE,
];

/// Whether a fault is reported as a syntax error. A rule here may then add a fix to that finding; see [`Trait::Cause`](crate::Trait::Cause).
fn is_syntax_error(fault: &Fault, context: &Context) -> bool {
    let is_kept = fault.problem == FaultKind::BadEscape && context.profile().keeps_unknown_escapes;
    !context.templated && !fault.near_placeholder && !is_kept
}
