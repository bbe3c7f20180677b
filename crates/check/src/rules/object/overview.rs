//! One look over a whole object, to tell whether what it lacks is a mistake of its own.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_consumers::Walker;
use yamlens_model::Severity;
use yamlens_model::extent::segments_of;
use yamlens_model::place::Place;
use yamlens_syntax::{Child, Kind, Node, NodeId};

use super::judgement::{Authority, Judgement};
use super::missing_field::gaps_in;
use super::selection::{Datum, Found, Selector};
use super::shape::is_misshapen;
use super::unknown_field::{is_stray, meant_name};
use crate::rules::text::duplicate_key::are_written_alike;
use crate::rules::{Reach, Visit};

/// How many collections of one object are looked at, which bounds the cost of a keystroke and of an alias bomb.
const MAX_COLLECTIONS: usize = 2000;

#[derive(Default)]
pub(super) struct Overview {
    /// Whether the consumer gets it as it is written, and all of it could be read.
    pub is_whole: bool,
    /// A key has two different values. That has a warning, and may be the cause of what else seems wrong.
    pub has_repeated_keys: bool,
    /// The basic fields that it lacks: those outside any list, or in a list that it must have.
    pub basic_gaps: FxHashSet<String>,
    /// How many mappings lack those.
    pub incomplete_mappings: usize,
    /// The mappings that have a key too many, and those around a key that is not merely misspelt.
    mappings_with_strays: FxHashSet<NodeId>,
    /// The names that stand where they do not belong or hold the wrong shape, and those that they were meant to be.
    displaced: FxHashSet<String>,
    follows_aliases: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct OverviewOf(NodeId);

impl Overview {
    pub(super) fn of<'a>(visit: &Visit<'a>, judgement: &Judgement<'a>) -> Arc<Self> {
        let (object, context) = (judgement.scope, visit.walker.context);
        let overview = visit.walker.file.cached(&OverviewOf(object.id()), |file| {
            let mut faults = segments_of(object, file.source).flat_map(|index| file.source.segment(index).faults());
            let is_sound = !faults.any(|fault| fault.problem.harms_tree() && fault.span.end >= object.span().start);
            let is_whole =
                is_sound && !context.templated && context.profile().structure.is_whole(judgement.object, file);
            let mut walker = Walker::new(file, context);
            let place = walker.go_to(object);
            let mut tour = Tour { walker, overview: Self { is_whole, ..Self::default() }, budget: MAX_COLLECTIONS };
            tour.visit(object, place, object == judgement.object);
            tour.overview
        });
        if overview.follows_aliases {
            visit.reach.set(Reach::Document);
        }
        overview
    }

    /// Whether another finding accounts for a mapping's lack of one of these names.
    pub(super) fn explains<'n>(&self, mapping: Node<'_>, mut names: impl Iterator<Item = &'n str>) -> bool {
        self.mappings_with_strays.contains(&mapping.id()) || names.any(|name| self.displaced.contains(name))
    }
}

struct Tour<'a> {
    walker: Walker<'a>,
    overview: Overview,
    budget: usize,
}

impl<'a> Tour<'a> {
    fn visit(&mut self, node: Node<'a>, place: Place, is_basic: bool) {
        let is_typed = place.field.is_some() || place.schema.is_some() || self.walker.steps.is_empty();
        if self.budget == 0 || self.walker.steps.len() == yamlens_syntax::MAX_DEPTH {
            return;
        }
        self.budget -= 1;
        let place = self.walker.enter(node, place);
        if !is_typed && place.field.is_none() {
            return;
        }
        let reach = std::cell::Cell::default();
        let visit = Visit { node, place: &place, walker: &self.walker, reach: &reach };
        let selector = Selector::new(&visit);
        let children = selector.children(Found::at(node)).unwrap_or_default();
        // The selector's results borrow from this visit, but their nodes are those of the file.
        let source = self.walker.file.source;
        let own = |found: &Found<'_>| {
            let is_collection = matches!(selector.datum(found.node), Datum::Mapping | Datum::List);
            let is_text = matches!(selector.datum(found.node), Datum::Text(_));
            (found.key.map(|key| source.node(key.id())), source.node(found.node.id()), is_collection, is_text)
        };
        let children: Vec<_> = children.iter().map(own).collect();
        if is_basic && node.kind() == Kind::Mapping {
            let gaps = gaps_in(&visit);
            self.overview.incomplete_mappings += usize::from(!gaps.is_empty());
            self.overview.basic_gaps.extend(gaps.into_iter().map(|gap| gap.names.join("|")));
        }
        self.overview.follows_aliases |= reach.get() == Reach::Document;

        let mut values = FxHashMap::default();
        for (index, (key, value, is_collection, is_text)) in children.into_iter().enumerate() {
            let child = Child { key, value, index: index.min(yamlens_syntax::MAX_INDEX) };
            let earlier = key.and_then(|key| values.insert(key.text(), value));
            self.overview.has_repeated_keys |= earlier.is_some_and(|earlier| !are_written_alike(earlier, value));
            let depth = self.walker.steps.len();
            let inner = self.walker.descend(node, &place, child);
            self.note_if_stray(node, child, &place);
            let is_refused = |authority: Authority<'_>| {
                is_misshapen(value, authority.field.accepts()) || (is_text && !authority.field.accepts().string)
            };
            if Authority::all(&inner).any(is_refused) {
                self.note_displaced(child);
            } else if is_collection {
                let is_required =
                    |name: &str| place.field.as_ref().is_some_and(|field| field.required().contains(&name));
                let is_optional_list =
                    value.kind() == Kind::Sequence && !key.is_some_and(|key| is_required(&key.text()));
                self.visit(value, inner, is_basic && !is_optional_list);
            }
            self.walker.steps.truncate(depth);
        }
    }

    /// The walker stands at the entry's value.
    fn note_if_stray(&mut self, mapping: Node<'a>, entry: Child<'a>, place: &Place) {
        let (Some(key), structure) = (entry.key, self.walker.context.profile().structure) else { return };
        for authority in Authority::all(place).filter(|authority| is_stray(key, authority.field)) {
            if structure.allows_key(self.walker.path(), entry.value, self.walker.file) {
                // It may stand for any entries, as `Fn::If` does.
                self.overview.mappings_with_strays.insert(mapping.id());
                continue;
            }
            let strictness = structure.strictness(authority.field, self.walker.path(), self.walker.file);
            let is_marked = authority.is_schema || strictness.unknown_fields.otherwise > Some(Severity::Hint);
            if let Some(meant) = meant_name(entry, authority.field) {
                self.overview.displaced.insert(meant.to_owned());
                self.overview.mappings_with_strays.insert(mapping.id());
            } else if is_marked {
                // It may have been the child of a line that is lost from any level above.
                self.overview.mappings_with_strays.extend(self.walker.steps.iter().map(|step| step.collection.id()));
            }
            self.note_displaced(entry);
        }
    }

    /// A key that is indented too little takes the entries below it along.
    fn note_displaced(&mut self, entry: Child<'a>) {
        let inner_keys = entry.value.children().take(32).filter_map(|child| child.key);
        self.overview.displaced.extend(entry.key.into_iter().chain(inner_keys).map(|key| key.text().into_owned()));
    }
}
