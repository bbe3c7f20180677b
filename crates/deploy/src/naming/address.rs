//! What a reference finds a target by, without the object that the target is in.

use std::sync::Arc;

use super::kinds::Kind;
use super::name::{Name, Written};
use super::target::Target;

#[derive(Debug, PartialEq)]
pub struct Address {
    pub kind: &'static Kind,
    pub namespace: Name,
    pub name: Name,
    /// `None` if they are not known.
    pub labels: Option<Vec<(Arc<str>, Name)>>,
}

impl Address {
    pub fn of(target: &Target) -> Self {
        let label = |(key, value): &(Arc<str>, Written)| (key.clone(), value.name.clone());
        Self {
            kind: target.kind,
            namespace: target.namespace.clone(),
            name: target.name.name.clone(),
            labels: target.labels.as_ref().map(|labels| labels.iter().map(label).collect()),
        }
    }

    pub(crate) fn label(&self, key: &str) -> Option<&Name> {
        self.labels.iter().flatten().find(|(own, _)| &**own == key).map(|(_, value)| value)
    }
}
