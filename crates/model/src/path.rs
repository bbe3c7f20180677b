//! `Path`: the keys and indices from a document's root to a node, and their spelling in messages.

use std::borrow::Cow;

use yamlens_syntax::Node;

use super::wording::{shortened, whole_code};

/// How many of a path's last keys a message shows.
const SHOWN_KEYS: usize = 3;
const USUAL_SHOWN_BYTES: usize = 64;

/// One step down, from a collection to its child.
#[derive(Clone, Debug)]
pub struct Step<'a> {
    pub collection: Node<'a>,
    /// An item of a sequence has none.
    pub key: Option<Cow<'a, str>>,
    pub index: usize,
}

impl Step<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.key.as_deref() == Some(name)
    }
}

/// The steps from a document's root.
#[derive(Clone, Copy)]
pub struct Path<'a>(pub &'a [Step<'a>]);

impl<'a> Path<'a> {
    /// Whether the path is `pattern`: keys joined by `/`, with `*` for any one step and a leading `**` for any number.
    pub fn matches(self, pattern: &str) -> bool {
        let mut steps = self.0.iter().rev();
        for part in pattern.rsplit('/') {
            if part == "**" {
                return true;
            }
            if !steps.next().is_some_and(|step| part == "*" || step.is(part)) {
                return false;
            }
        }
        steps.next().is_none()
    }

    pub fn keys(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.iter().filter_map(|step| step.key.as_deref())
    }

    /// The key that a value stands under, even as an item of a list.
    pub fn last_key(self) -> &'a str {
        self.keys().next_back().unwrap_or_default()
    }

    /// The value that the path leads to, or what that stands for if it is an alias. This searches its collection.
    pub fn value(self) -> Option<Node<'a>> {
        let step = self.0.last()?;
        let written = match &step.key {
            Some(key) => step.collection.get(key),
            None => step.collection.children().nth(step.index).map(|item| item.value),
        };
        written?.resolved()
    }

    /// Whether the path leads into the `data` or `stringData` of a Secret.
    pub fn is_in_secret(self) -> bool {
        let is_secret = |object: Node<'_>| object.get_text("kind").is_some_and(|kind| kind == "Secret");
        self.0.iter().any(|step| step.is("stringData") || (step.is("data") && is_secret(step.collection)))
    }

    /// "`containers[].env[].value`".
    pub fn shown(self) -> String {
        let keyed = self.0.iter().enumerate().filter(|(_, step)| step.key.is_some());
        let first = keyed.rev().nth(SHOWN_KEYS - 1).map_or(0, |(index, _)| index);
        let mut shown = String::with_capacity(USUAL_SHOWN_BYTES);
        for step in &self.0[first..] {
            match &step.key {
                Some(key) => shown.extend([".", &shortened(key)]),
                None => shown += "[]",
            }
        }
        if shown.is_empty() { "the document".into() } else { whole_code(shown.strip_prefix('.').unwrap_or(&shown)) }
    }
}
