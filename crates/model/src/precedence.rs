//! Decides between a custom resource's types and a JSON Schema, where a place has both.
//!
//! The order is: a schema from the settings, the user's CRD, a schema from a comment, the catalogue. It is decided
//! for each place, so that a schema for a HelmRelease's `values` still types what the CRD leaves open.

use yamlens_schema::{Accepts, Child, Field, Source};

use super::place::Place;

impl Place {
    /// The consumer's field, unless the schema overrules it.
    pub fn ruling_field(&self) -> Option<&Field> {
        let field = self.field.as_ref()?;
        let may_yield = match field.source() {
            Source::Catalogue { .. } | Source::Published | Source::Documented => true,
            Source::Crd { .. } => !self.schema_is_from_comment,
            _ => false,
        };
        let yields = may_yield && self.schema.as_ref().is_some_and(has_a_say);
        (!yields).then_some(field)
    }

    /// The schema's field, unless a CRD overrules it.
    pub fn ruling_schema(&self) -> Option<&Field> {
        let schema = self.schema.as_ref()?;
        let is_users_crd = |field: &Field| matches!(field.source(), Source::Crd { .. }) && has_a_say(field);
        let yields = self.schema_is_from_comment && self.field.as_ref().is_some_and(is_users_crd);
        (!yields).then_some(schema)
    }
}

/// Whether a field says more of its value than that it may be anything, or any mapping.
pub fn has_a_say(field: &Field) -> bool {
    let accepts = field.accepts();
    let takes_any_mapping = || field.child("") == Child::Open && field.properties().is_empty();
    let limits_scalars = accepts != Accepts::ANY && (accepts.string || accepts.integer || accepts.boolean);
    !accepts.mapping || limits_scalars || !takes_any_mapping()
}
