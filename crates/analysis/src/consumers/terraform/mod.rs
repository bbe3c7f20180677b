//! Reads a Terraform module as far as is needed to tell which YAML it makes, and where that goes.
//!
//! Whatever only Terraform itself can know, such as a resource's attribute, is unknown, and nothing is concluded from it.

mod encoding;
mod evaluator;
mod functions;
pub(crate) mod links;
pub(crate) mod module;
pub(crate) mod outputs;
mod template;
pub(crate) mod text;
pub(crate) mod value;

pub(crate) use evaluator::MOST_REFERENCES;
