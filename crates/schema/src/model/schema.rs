//! A graph of nodes, and the step from a node to its child.
//!
//! Equal combinations are stored once and never multiplied out, so a step adds at most one node for each that it
//! visits. The parts of a combination always precede it, so ascending order is bottom-up and nothing here recurses.
//!
//! Nodes are only ever added, and are read without a lock. Only a step through a combination takes one.

use std::collections::BTreeSet;
use std::panic::RefUnwindSafe;
use std::sync::{Mutex, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::field::Field;
use super::shape::{NodeId, Shape, Step};
use super::table::Table;
use crate::accepts::Accepts;
use crate::source::{KindFacts, Source};

/// How many steps through combinations are cached. Keys come from documents, so there is no natural bound.
const MAX_CACHED_STEPS: usize = 50_000;

pub(crate) struct Schema {
    pub(super) source: Source,
    /// The URLs that `$ref`s name and that could not be loaded.
    pub(crate) missing_urls: Vec<String>,
    /// What [`NodeId::METADATA`] stands for.
    pub(crate) metadata: Option<Field>,
    /// What a CRD says of the kind whose schema this is.
    pub(crate) facts: Option<KindFacts>,
    pub(super) table: Option<Table>,
    nodes: boxcar::Vec<Node>,
    combinations: Mutex<FxHashMap<(Operator, Vec<NodeId>), NodeId>>,
    cached_steps: RwLock<CachedSteps>,
}

// A node is either wholly added or not at all, so a panic cannot leave the graph broken.
impl RefUnwindSafe for Schema {}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// A value satisfies every part.
    All,
    /// A value satisfies at least one part.
    Any,
}

enum Node {
    Shape(Box<Shape>),
    /// A type of a table, which is parsed when a path first reaches it.
    Spelled(&'static str, OnceLock<Box<Shape>>),
    Combination(Combination),
}

struct Combination {
    operator: Operator,
    parts: Box<[NodeId]>,
    accepts: Accepts,
    is_untyped: bool,
}

#[derive(Default)]
struct CachedSteps {
    keys: FxHashMap<NodeId, FxHashMap<Box<str>, NodeId>>,
    items: FxHashMap<(NodeId, usize), NodeId>,
    count: usize,
}

impl Schema {
    pub(crate) fn new(source: Source) -> Self {
        let schema = Self {
            source,
            missing_urls: Vec::new(),
            metadata: None,
            facts: None,
            table: None,
            nodes: boxcar::Vec::new(),
            combinations: Mutex::default(),
            cached_steps: RwLock::default(),
        };
        let reserved: [Accepts; NodeId::RESERVED] = [Accepts::ANY, Accepts::NOTHING, Accepts::ANY, Accepts::MAPPING];
        for accepts in reserved {
            schema.add_shape(Shape::new(accepts));
        }
        schema
    }

    pub(crate) fn add_shape(&self, shape: Shape) -> NodeId {
        NodeId::new(self.nodes.push(Node::Shape(Box::new(shape))))
    }

    pub(super) fn add_spelled(&self, spelling: &'static str) -> NodeId {
        NodeId::new(self.nodes.push(Node::Spelled(spelling, OnceLock::new())))
    }

    /// Points each shape at the final numbers of its children, which a compiler knows only at its end.
    pub(crate) fn renumber_children(&mut self, renumber: impl Fn(NodeId) -> NodeId) {
        // Only a child that is named is known to the schema.
        let unnamed = |id: NodeId| Some(renumber(id)).filter(|id| *id != NodeId::UNTYPED).unwrap_or(NodeId::OPEN);
        for index in 0..self.nodes.count() {
            let Some(Node::Shape(shape)) = self.nodes.get_mut(index) else { continue };
            let named = shape.properties.values_mut().map(|edge| &mut edge.node);
            let by_pattern = shape.key_patterns.iter_mut().map(|(_, id)| id);
            for id in named.chain(by_pattern).chain(&mut shape.first_items) {
                *id = renumber(*id);
            }
            for id in [&mut shape.other_keys, &mut shape.other_items, &mut shape.key_names] {
                *id = unnamed(*id);
            }
        }
    }

    /// The node's shape, or the combination that it is instead.
    #[inline(always)]
    fn node(&self, id: NodeId) -> Result<&Shape, &Combination> {
        match &self.nodes[id.index()] {
            Node::Shape(shape) => Ok(shape),
            Node::Spelled(spelling, shape) => {
                Ok(shape.get_or_init(|| Box::new(self.parse(spelling).expect("tests parse every type of every table"))))
            }
            Node::Combination(combination) => Err(combination),
        }
    }

    #[inline(always)]
    pub(super) fn shape(&self, id: NodeId) -> Option<&Shape> {
        self.node(id).ok()
    }

    #[inline]
    pub(crate) fn accepts(&self, id: NodeId) -> Accepts {
        self.node(id).map_or_else(|combination| combination.accepts, |shape| shape.accepts)
    }

    /// Whether nothing is certain about the type of the value, or of anything below it.
    pub(super) fn is_untyped(&self, id: NodeId) -> bool {
        match self.node(id) {
            Ok(shape) => shape.accepts == Accepts::ANY && !shape.mentions_children(),
            Err(combination) => combination.is_untyped,
        }
    }

    /// The node that joins `parts`.
    ///
    /// An alternative that allows anything does not swallow the others: they still have properties to offer.
    pub(crate) fn combine(&self, operator: Operator, mut parts: Vec<NodeId>) -> NodeId {
        let neutral = if operator == Operator::All { NodeId::OPEN } else { NodeId::FORBIDDEN };
        parts.retain(|part| *part != neutral);
        parts.sort_unstable();
        parts.dedup();
        if operator == Operator::All && parts.len() > 1 {
            parts.retain(|part| *part != NodeId::UNTYPED);
        }
        match parts[..] {
            [] => return neutral,
            [only] => return only,
            _ => {}
        }
        let each_accepts = parts.iter().map(|part| self.accepts(*part));
        let is_untyped = |part: &NodeId| self.is_untyped(*part);
        let (accepts, is_untyped) = match operator {
            Operator::All => (each_accepts.fold(Accepts::ANY, Accepts::intersection), parts.iter().all(is_untyped)),
            Operator::Any => (each_accepts.fold(Accepts::NOTHING, Accepts::union), parts.iter().any(is_untyped)),
        };
        if accepts == Accepts::NOTHING {
            return NodeId::FORBIDDEN;
        }
        let mut combinations = self.combinations.lock().unwrap_or_else(PoisonError::into_inner);
        *combinations.entry((operator, parts)).or_insert_with_key(|(_, parts)| {
            let combination = Combination { operator, parts: parts.as_slice().into(), accepts, is_untyped };
            NodeId::new(self.nodes.push(Node::Combination(combination)))
        })
    }

    /// Asks each shape within a node, and joins the answers as the node joins the shapes.
    ///
    /// A part whose types are not `relevant` has no say. `None` if that is true of the whole.
    pub(super) fn fold<'a, T: Clone>(
        &'a self,
        whole: NodeId,
        relevant: &impl Fn(Accepts) -> bool,
        ask: &impl Fn(&'a Schema, &'a Shape) -> T,
        join: &impl Fn(Operator, Vec<T>) -> T,
    ) -> Option<T> {
        if let Some(shape) = self.shape(whole) {
            return relevant(shape.accepts).then(|| ask(self, shape));
        }
        let mut answers: FxHashMap<NodeId, T> = FxHashMap::default();
        for id in self.relevant_parts(whole, relevant) {
            let answer = match self.node(id) {
                Ok(shape) => ask(self, shape),
                Err(Combination { operator, parts, .. }) => {
                    join(*operator, parts.iter().filter_map(|part| answers.get(part).cloned()).collect())
                }
            };
            answers.insert(id, answer);
        }
        answers.remove(&whole)
    }

    fn relevant_parts(&self, whole: NodeId, relevant: &impl Fn(Accepts) -> bool) -> BTreeSet<NodeId> {
        let mut found = BTreeSet::new();
        let mut pending = vec![whole];
        while let Some(id) = pending.pop() {
            if relevant(self.accepts(id))
                && found.insert(id)
                && let Err(combination) = self.node(id)
            {
                pending.extend(&combination.parts);
            }
        }
        found
    }

    /// What a child must satisfy when its parent satisfies `parent`.
    ///
    /// This runs for every key of every file, so the rare cases are kept out of line.
    #[inline(always)]
    pub(super) fn step(&self, parent: NodeId, step: Step<'_>) -> NodeId {
        match self.shape(parent) {
            Some(shape) => self.step_in_shape(shape, step),
            None => self.step_in_combination(parent, step),
        }
    }

    #[inline(never)]
    fn step_in_combination(&self, parent: NodeId, step: Step<'_>) -> NodeId {
        if let Some(child) = self.cached_steps.read().unwrap_or_else(PoisonError::into_inner).get(parent, step) {
            return child;
        }
        let child = self.fold(
            parent,
            &|accepts| step.is_possible_in(accepts),
            &|_, shape| self.step_in_shape(shape, step),
            &|operator, children| self.combine(operator, children),
        );
        let child = child.unwrap_or(NodeId::OPEN);
        self.cached_steps.write().unwrap_or_else(PoisonError::into_inner).insert(parent, step, child);
        child
    }

    #[inline(always)]
    pub(super) fn step_in_shape(&self, shape: &Shape, step: Step<'_>) -> NodeId {
        match step {
            Step::Item(index) => shape.first_items.get(index).copied().unwrap_or(shape.other_items),
            Step::Key(key) => match shape.properties.get(key) {
                Some(edge) if shape.key_patterns.is_empty() => edge.node,
                edge => self.match_key(shape, key, edge.map(|edge| edge.node)),
            },
        }
    }

    /// The child of a key that is not `named`, or that may also match a pattern.
    #[inline(never)]
    fn match_key(&self, shape: &Shape, key: &str, named: Option<NodeId>) -> NodeId {
        let in_another_case =
            || shape.ignores_case && shape.properties.keys().any(|name| name.eq_ignore_ascii_case(key));
        let named = named.or_else(|| in_another_case().then_some(NodeId::UNTYPED));
        if shape.key_patterns.is_empty() {
            return named.unwrap_or(shape.other_keys);
        }
        let mut certain = Vec::from_iter(named);
        let mut possible = vec![shape.other_keys];
        for (pattern, child) in &shape.key_patterns {
            match pattern.matches(key) {
                Some(true) => certain.push(*child),
                Some(false) => {}
                None => possible.push(*child),
            }
        }
        if certain.is_empty() { self.combine(Operator::Any, possible) } else { self.combine(Operator::All, certain) }
    }
}

impl CachedSteps {
    fn get(&self, parent: NodeId, step: Step<'_>) -> Option<NodeId> {
        match step {
            Step::Key(key) => self.keys.get(&parent)?.get(key).copied(),
            Step::Item(index) => self.items.get(&(parent, index)).copied(),
        }
    }

    fn insert(&mut self, parent: NodeId, step: Step<'_>, child: NodeId) {
        if self.count >= MAX_CACHED_STEPS {
            *self = Self::default();
        }
        self.count += 1;
        match step {
            Step::Key(key) => self.keys.entry(parent).or_default().insert(key.into(), child),
            Step::Item(index) => self.items.insert((parent, index), child),
        };
    }
}
