//! Rules about how a Terraform module makes and reads YAML.

pub(crate) mod encoded_for_flink;
pub(crate) mod unindented_value;
pub(crate) mod yamldecode;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[&unindented_value::RULE];
