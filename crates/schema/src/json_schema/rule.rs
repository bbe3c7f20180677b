//! What one schema object asks of a value and its children, leaving aside `$ref`, `allOf` and the like.

use regex_lite::Regex;
use rustc_hash::FxHashMap;

use crate::Accepts;

/// The number of a schema object, in the order of discovery.
pub(super) type SchemaId = usize;

#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Property(&'a str),
    Item(usize),
}

pub(super) struct Rule {
    pub(super) accepts: Accepts,
    pub(super) properties: FxHashMap<String, SchemaId>,
    pub(super) patterns: Vec<(Regex, SchemaId)>,
    /// The schemas of patterns that cannot be run here, such as those with look-ahead.
    pub(super) undecidable_patterns: Vec<SchemaId>,
    pub(super) other_properties: Option<SchemaId>,
    pub(super) first_items: Vec<SchemaId>,
    pub(super) other_items: Option<SchemaId>,
}

/// The schemas that a child must satisfy.
pub(super) enum Demand {
    All(Vec<SchemaId>),
    Either(Vec<SchemaId>),
}

impl Rule {
    pub(super) fn new(accepts: Accepts) -> Self {
        Self {
            accepts,
            properties: FxHashMap::default(),
            patterns: Vec::new(),
            undecidable_patterns: Vec::new(),
            other_properties: None,
            first_items: Vec::new(),
            other_items: None,
        }
    }

    pub(super) fn is_silent_on_children(&self) -> bool {
        self.properties.is_empty()
            && self.patterns.is_empty()
            && self.first_items.is_empty()
            && self.other_properties.or(self.other_items).is_none()
    }

    pub(super) fn demand(&self, step: Step<'_>) -> Demand {
        match step {
            Step::Item(index) => Demand::All(Vec::from_iter(self.first_items.get(index).copied().or(self.other_items))),
            Step::Property(key) => {
                let matching = self.patterns.iter().filter(|(pattern, _)| pattern.is_match(key)).map(|(_, id)| id);
                let declared: Vec<SchemaId> = self.properties.get(key).into_iter().chain(matching).copied().collect();
                match self.other_properties {
                    Some(other) if declared.is_empty() => {
                        Demand::Either([self.undecidable_patterns.as_slice(), &[other]].concat())
                    }
                    _ => Demand::All(declared),
                }
            }
        }
    }
}
