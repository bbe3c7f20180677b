//! The field types that are not built in: those of custom resources, and JSON Schemas.

mod fetched;
mod named;
mod parsing;
mod resources;

pub use fetched::FetchedSchema;
pub use named::load;
pub use named::{Schema, SchemaRequest};
pub use resources::DEFINITION_KIND;
pub use resources::custom_resources;
pub use resources::{catalogued_types, custom_resource, defined_kinds};
