//! Rules about how the parts of a kustomization fit together, and about what Flux makes of its output.

pub(crate) mod changed_by_flux;
mod missing_file;
pub(crate) mod unmatched_patch;

use yamlens_model::Finding;

use super::{Rule, object};
use crate::Trait;

pub(super) const RULES: &[&Rule] = &[&missing_file::RULE, &unmatched_patch::RULE, &changed_by_flux::RULE];

/// Whether a finding is about what a field gets, and not about how the text is laid out.
pub(crate) fn is_about_fields(finding: &Finding) -> bool {
    Trait::JudgesFields.holds_for(finding)
}

pub(crate) fn is_unknown_field(finding: &Finding) -> bool {
    object::unknown_field::RULE.reported(finding)
}
