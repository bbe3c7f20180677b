//! The parameters from which one Application is made.

use std::sync::Arc;

use yamlens_consumers::chart::values::overridden;
use yamlens_model::value::{Content, Origin, Reason, Value};

use crate::edit;

#[derive(Clone)]
pub(super) struct Parameters {
    /// A mapping. For the older style of template it is flat, with keys such as `path.basename`.
    pub values: Arc<Value>,
    /// Why there may be further parameters.
    pub open_because: Option<Reason>,
}

impl Parameters {
    pub(super) fn new(origin: &Origin) -> Self {
        Self { values: edit::mapping(origin), open_because: None }
    }

    pub(super) fn open(reason: Reason, origin: &Origin) -> Self {
        Self { open_because: Some(reason), ..Self::new(origin) }
    }

    /// Adds a value under its keys, which are joined by dots unless the set has `goTemplate`.
    pub(super) fn add(&mut self, keys: &[&str], value: &Arc<Value>, is_go_template: bool) {
        if is_go_template {
            return edit::set(&mut self.values, keys, value.clone());
        }
        match &value.content {
            Content::Map(entries) => entries.iter().for_each(|(key, it)| self.add(&[keys, &[key]].concat(), it, false)),
            Content::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.add(&[keys, &[&index.to_string()]].concat(), item, false);
                }
            }
            _ => edit::set(&mut self.values, &[&keys.join(".")], value.clone()),
        }
    }

    /// An element of a list, or an object in a file.
    pub(super) fn of_mapping(mapping: &Arc<Value>, is_go_template: bool) -> Self {
        if mapping.entries().is_none() {
            return Self::open(edit::reason(mapping).unwrap_or(Reason::Broken), &mapping.origin);
        }
        let mut parameters = Self::new(&mapping.origin);
        parameters.add(&[], mapping, is_go_template);
        parameters
    }

    /// These parameters, with those of `stronger` in the place of their own.
    pub(super) fn overridden_by(&self, stronger: &Self) -> Self {
        Self {
            values: overridden(&self.values, &stronger.values),
            open_because: self.open_because.or(stronger.open_because),
        }
    }

    /// A parameter by its keys joined with dots, in either style.
    pub(super) fn get(&self, name: &str) -> Option<&Arc<Value>> {
        self.values.get(name).or_else(|| self.values.at(&name.replace('.', "/")))
    }
}
