//! The field types that are not built in: those of custom resources, and JSON Schemas.

mod fetched;
mod named;
mod parsing;
mod resources;

pub use fetched::FetchedSchema;
pub use named::{Schema, SchemaRequest, load};
pub(crate) use resources::catalogued_types;
pub use resources::{DEFINITION_KIND, custom_resource, custom_resources, defined_kinds};
