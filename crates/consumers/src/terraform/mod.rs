//! Reads a Terraform module as far as is needed to tell which YAML it makes, and where that goes.
//!
//! Whatever only Terraform itself can know, such as a resource's attribute, is unknown, and nothing is concluded from it.

mod encoding;
mod evaluator;
mod functions;
pub mod links;
pub mod module;
pub mod outputs;
mod template;
pub mod text;
pub mod value;

pub use evaluator::MAX_REFERENCES;
