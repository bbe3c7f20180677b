//! What is known of a place in a document.

use yamlens_schema::Field;

use super::path::Step;

/// What is known of the value at the end of a path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    /// From the consumer's own tables.
    pub field: Option<Field>,
    /// From the JSON Schema that the user named.
    pub schema: Option<Field>,
    /// Under an application's own tag, or in a key that is itself a collection.
    pub opaque: bool,
    /// The value of a merge key, whose entries belong to the mapping above.
    pub merged: bool,
}

/// The field that a step leads to.
pub(crate) fn child_field(field: &Field, step: &Step<'_>) -> Option<Field> {
    match &step.key {
        Some(key) => field.property(key),
        None => field.item(step.index),
    }
}
