//! Rules about how the parts of a kustomization fit together, and about what Flux makes of its output.

pub(crate) mod changed_by_flux;
mod missing_file;
pub(crate) mod unmatched_patch;

use yamlens_model::Finding;

use super::{Rule, scalar, structure};

pub(super) const RULES: &[&Rule] = &[&missing_file::RULE, &unmatched_patch::RULE, &changed_by_flux::RULE];

/// Whether a finding is about what a field gets, and not about how the text is laid out.
pub(crate) fn is_about_fields(finding: &Finding) -> bool {
    scalar::RULES.iter().chain(structure::RULES).any(|rule| rule.name == finding.rule)
}

pub(crate) fn is_unknown_field(finding: &Finding) -> bool {
    finding.rule == "unknown-field"
}
