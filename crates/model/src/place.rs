//! `Place`: the fields and validations that apply to the value at one path of a document.

use yamlens_schema::Field;

use super::path::Step;
use super::validation::Validation;

/// What is known of the value at the end of a path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    /// From the consumer's own tables.
    pub field: Option<Field>,
    /// From the JSON Schema that the user named.
    pub schema: Option<Field>,
    /// The file names that schema, and not the settings.
    pub schema_is_from_comment: bool,
    /// What the consumer checks here that no field says.
    pub validation: Option<&'static Validation>,
    /// Under an application's own tag, or in a key that is itself a collection.
    pub opaque: bool,
    /// The value of a merge key, whose entries belong to the mapping above.
    pub merged: bool,
}

impl Place {
    pub fn has_field(&self) -> bool {
        self.field.is_some() || self.schema.is_some()
    }
}

/// The field that a step leads to.
pub fn child_field(field: &Field, step: &Step<'_>) -> Option<Field> {
    match &step.key {
        // Where several definitions differ, the first call has the sharper type. The second finds untyped fields.
        Some(key) => field.property(key).or_else(|| field.child(key).known()),
        None => field.item(step.index).or_else(|| field.child_at(step.index).known()),
    }
}
