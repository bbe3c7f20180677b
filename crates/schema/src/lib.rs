//! The types that fields accept: built-in tables, custom resource definitions and JSON Schema.
//!
//! Every source gives a [`Field`] for the top of a document, from which a path is followed one step at a time.
//! Types are the declared ones. What a consumer makes of a null, or coerces, is for the caller to know.

mod accepts;
mod builtin;
mod custom_resources;
mod field;
mod json_schema;
mod table;

pub use accepts::{Accepts, Format};
pub use builtin::{
    cloudformation, compose, kubernetes, kubernetes_kind, kubernetes_object, kustomization, sam_globals,
};
pub use custom_resources::CustomResources;
pub use field::Field;
pub use json_schema::json_schema;
