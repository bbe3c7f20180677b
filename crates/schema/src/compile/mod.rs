//! Compiles JSON Schemas, and the dialect of them that CRDs use, into the model.
//!
//! Each schema object that the root can reach is read into a `Draft`, and then the drafts are linked. Keywords that
//! depend on the rest of a document are left out, which can only make a field accept more.

mod common;
mod crd;
mod documents;
mod link;
mod location;
mod standard;
mod unevaluated;

pub(crate) use crd::{ResourceSchema, custom_resource};
pub use standard::json_schema;
