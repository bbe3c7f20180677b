//! Helm's functions that write or read YAML.

mod from_yaml;
mod serialise;

pub(super) use from_yaml::from_yaml;
pub(super) use serialise::{Notation, serialise};
