//! The field specs of the built-in transformers.
use super::field_spec::FieldSpec;
#[derive(Clone, PartialEq)]
pub(super) struct Configuration {
    pub namespace: Vec<FieldSpec>,
    pub name_prefix: Vec<FieldSpec>,
    pub name_suffix: Vec<FieldSpec>,
}
impl Default for Configuration {
    fn default() -> Self {
        let name = vec![FieldSpec::new("", "metadata/name")];
        Self {
            namespace: vec![FieldSpec::creating("Namespace", "metadata/name")],
            name_prefix: name.clone(),
            name_suffix: name,
        }
    }
}
impl Configuration {
    pub(super) fn merge(&mut self, other: &Self) {
        super::field_spec::merge_specs(&mut self.namespace, &other.namespace);
    }
}
