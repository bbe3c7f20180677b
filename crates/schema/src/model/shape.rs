//! What one schema object asks of a value and its children, leaving aside `$ref`, `allOf` and the like.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::accepts::Accepts;
use crate::constraints::{Constraints, Pattern};

/// The number of a node in its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(u32);

impl NodeId {
    /// The schema does not mention the child, and allows it.
    pub(crate) const OPEN: Self = Self(0);
    /// No value is allowed.
    pub(crate) const FORBIDDEN: Self = Self(1);
    /// The schema names the child, and allows any value.
    pub(crate) const UNTYPED: Self = Self(2);
    /// The `metadata` of a custom resource, which the Kubernetes table describes.
    pub(crate) const METADATA: Self = Self(3);
    /// How many numbers mean the same in every schema.
    pub(crate) const RESERVED: usize = 4;

    pub(crate) fn new(index: usize) -> Self {
        Self(u32::try_from(index).expect("a schema that fits in memory has fewer nodes"))
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One step from a collection to a child.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Item(usize),
}

impl Step<'_> {
    pub(super) fn is_possible_in(self, accepts: Accepts) -> bool {
        match self {
            Self::Key(_) => accepts.mapping,
            Self::Item(_) => accepts.sequence,
        }
    }
}

/// A node without alternatives.
pub(crate) struct Shape {
    pub(crate) accepts: Accepts,
    pub(crate) constraints: Option<Box<Constraints>>,
    pub(crate) properties: FxHashMap<Arc<str>, Edge>,
    /// Whether a property may be spelled in any case, as Go's JSON decoder allows.
    pub(crate) ignores_case: bool,
    pub(crate) required: Box<[Arc<str>]>,
    pub(crate) key_patterns: Vec<(Pattern, NodeId)>,
    /// The values of keys that are not named and match no pattern.
    pub(crate) other_keys: NodeId,
    /// What each key must itself satisfy.
    pub(crate) key_names: NodeId,
    pub(crate) first_items: Box<[NodeId]>,
    pub(crate) other_items: NodeId,
}

/// The way from a mapping to one of its properties. Many edges can share a node, so the description is kept here.
pub(crate) struct Edge {
    pub(crate) node: NodeId,
    pub(crate) description: Option<Arc<str>>,
    pub(crate) default: Option<Box<Value>>,
}

impl Edge {
    pub(crate) fn to(node: NodeId) -> Self {
        Self { node, description: None, default: None }
    }
}

impl Shape {
    pub(crate) fn new(accepts: Accepts) -> Self {
        Self {
            accepts,
            constraints: None,
            properties: FxHashMap::default(),
            ignores_case: false,
            required: Box::default(),
            key_patterns: Vec::new(),
            other_keys: NodeId::OPEN,
            key_names: NodeId::OPEN,
            first_items: Box::default(),
            other_items: NodeId::OPEN,
        }
    }

    pub(crate) fn constrain(&mut self, constraints: Constraints) {
        self.constraints = (!constraints.is_empty()).then(|| Box::new(constraints));
    }

    pub(crate) fn mentions_children(&self) -> bool {
        !self.properties.is_empty()
            || !self.key_patterns.is_empty()
            || !self.first_items.is_empty()
            || self.other_keys != NodeId::OPEN
            || self.other_items != NodeId::OPEN
    }

    /// Whether `accepts` is all that there is to this shape.
    pub(crate) fn is_only_a_type(&self) -> bool {
        !self.mentions_children()
            && self.constraints.is_none()
            && self.required.is_empty()
            && self.key_names == NodeId::OPEN
    }
}
