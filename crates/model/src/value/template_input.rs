//! Lets a Go template read loaded values.

use std::sync::Arc;

use yamlens_gotemplate::{Input, InputKind};

use crate::value::{Content, Step, Value};

impl Input for Value {
    fn kind(&self) -> InputKind<'_> {
        match &self.content {
            Content::Unknown(_) => InputKind::Unknown,
            Content::Null => InputKind::Null,
            Content::Bool(truth) => InputKind::Bool(*truth),
            Content::Number(number) => match self.origin.steps().next() {
                Some(Step::SetAsInteger(integer)) => InputKind::Int64(*integer),
                _ => InputKind::Number(*number),
            },
            Content::Text(text) => InputKind::Text(text),
            Content::List(_) => InputKind::List,
            Content::Map(_) => InputKind::Map,
        }
    }

    fn entry(&self, name: &str) -> Option<&dyn Input> {
        self.get(name).map(|value| &**value as &dyn Input)
    }

    fn children(&self) -> Vec<(Option<&Arc<str>>, &dyn Input)> {
        match self.entries() {
            Some(entries) => entries.iter().map(|(name, value)| (Some(name), &**value as &dyn Input)).collect(),
            None => self.items().iter().map(|item| (None, &**item as &dyn Input)).collect(),
        }
    }

    /// Helm drops the nulls in a mapping, though not from every file. So one that has only nulls may be either.
    fn is_filled(&self) -> Option<bool> {
        match self.entries().filter(|entries| !entries.is_empty()) {
            Some(entries) => entries.values().any(|value| !matches!(value.content, Content::Null)).then_some(true),
            None => Some(!self.items().is_empty()),
        }
    }
}
