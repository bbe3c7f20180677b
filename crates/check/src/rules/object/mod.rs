//! Rules about the structure of a document: its shapes, its keys, its values and what it lacks.
//!
//! They find mistakes with the help of the fields, and then ask the consumer how much each one matters.

mod access;
mod alert_labels;
mod cel;
mod custom_kind;
mod custom_version;
mod definitions;
mod demands;
mod field_releases;
mod home;
pub(crate) mod invalid_value;
mod judgement;
pub(crate) mod language;
mod layout;
pub(crate) mod missing_field;
mod missing_spec;
mod overview;
mod references;
mod resource_type;
mod selection;
pub(crate) mod shape;
mod template_lines;
pub(crate) mod template_parameter;
pub(crate) mod unknown_field;
pub(crate) mod unknown_kind;
mod unusable_value;

pub(crate) use yamlens_languages::spelling;

use super::Rule;

pub(crate) const RULES: &[&Rule] =
    &[&unknown_field::RULE, &invalid_value::RULE, &unusable_value::RULE, &missing_field::RULE, &unknown_kind::RULE];
