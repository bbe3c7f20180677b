//! Walks one segment, and calls the rules of each scope.

use std::borrow::Cow;
use std::cell::Cell;

use rustc_hash::FxHashMap;
use yamlens_consumers::{Context, Scalar, Walker};
use yamlens_deploy::embedded::Embedded;
use yamlens_model::Finding;
use yamlens_model::file::File;
use yamlens_model::merge;
use yamlens_model::place::Place;
use yamlens_readers::is_ordinary;
use yamlens_schema::{Field, Format};
use yamlens_syntax::{Child, Kind, Node, NodeId, SegmentView, Style};

use super::aliases::{self, AliasTrail};
use crate::rules::scalar::first_finding;
use crate::rules::{CHECKS, Entry, Reach, Visit};

/// What came of one segment.
#[derive(Default)]
pub(super) struct Checked {
    pub findings: Vec<Finding>,
    /// Single-quoted scalars less double-quoted ones, which tells the file's style.
    pub single_quote_lead: i32,
    pub reach: Reach,
    /// The embedded files, each with the start of its block.
    pub embedded: Vec<(usize, Embedded)>,
}

/// Checks the segments of one document.
pub(super) struct Visitor<'a> {
    walker: Walker<'a>,
    looks_names_up: bool,
    checked: Checked,
    reach: Cell<Reach>,
    /// Where the segment's syntax findings start.
    fault_starts: Vec<usize>,
    earlier_embedded: Vec<Embedded>,
    aliases: AliasTrail<'a>,
    /// For each mapping with a `<<`, the key that counts for each name.
    winning_keys: FxHashMap<NodeId, FxHashMap<Cow<'a, str>, NodeId>>,
}

impl<'a> Visitor<'a> {
    pub(super) fn new(file: File<'a>, context: &'a Context) -> Self {
        Self {
            walker: Walker::new(file, context),
            looks_names_up: context.profile().structure.looks_names_up(),
            checked: Checked::default(),
            reach: Cell::default(),
            fault_starts: Vec::new(),
            earlier_embedded: Vec::new(),
            aliases: AliasTrail::default(),
            winning_keys: FxHashMap::default(),
        }
    }

    /// Like [`Self::check`], with the embedded files from before an edit to start from.
    pub(super) fn check_again(&mut self, segment: SegmentView<'a>, earlier_embedded: &mut Vec<Embedded>) -> Checked {
        std::mem::swap(&mut self.earlier_embedded, earlier_embedded);
        let checked = self.check(segment);
        std::mem::swap(&mut self.earlier_embedded, earlier_embedded);
        checked
    }

    pub(super) fn check(&mut self, segment: SegmentView<'a>) -> Checked {
        for fault in segment.faults() {
            let findings = CHECKS.fault.iter().filter_map(|check| check(&fault, segment, self.walker.context));
            self.checked.findings.extend(findings);
        }
        self.fault_starts = self.checked.findings.iter().map(|finding| finding.span.start).collect();
        if let Some(root) = segment.root() {
            let place = self.walker.go_to(root);
            self.value(root, place, None);
        }
        for (collection, children) in segment.continued() {
            let mut children = children.peekable();
            if children.peek().is_some() {
                let place = self.walker.go_to(collection);
                let place = self.walker.enter(collection, place);
                children.for_each(|child| self.child(collection, &place, child, None));
            }
        }
        Checked { reach: self.reach.take(), ..std::mem::take(&mut self.checked) }
    }

    /// `merged_into` is the mapping whose `<<` has led to this collection.
    fn child(&mut self, collection: Node<'a>, place: &Place, child: Child<'a>, merged_into: Option<Node<'a>>) {
        let depth = self.walker.steps.len();
        let inner = self.walker.descend(collection, place, child);
        if inner.merged {
            self.reach.set(Reach::Document);
            self.entry(collection, child, &inner);
            self.value(child.value, inner, merged_into.or(Some(collection)));
        } else if !merged_into.zip(child.key).is_some_and(|(mapping, key)| self.is_overridden(key, mapping)) {
            self.entry(collection, child, &inner);
            self.check_key(child, place, &inner);
            self.value(child.value, inner, None);
        }
        self.walker.steps.truncate(depth);
    }

    /// Whether a merged key loses to another of its name, so that its value is never used.
    fn is_overridden(&mut self, key: Node<'a>, mapping: Node<'a>) -> bool {
        let order = self.walker.context.deciding_readers()[0].merge_order();
        let winners = self.winning_keys.entry(mapping.id()).or_insert_with(|| {
            let weakest_first = merge::entries(mapping, order).into_iter().rev();
            weakest_first.map(|entry| (entry.key.text(), entry.key.id())).collect()
        });
        winners.get(&key.text()).is_some_and(|winner| *winner != key.id())
    }

    /// An entry and its key are checked where they are written, and not again through an alias.
    fn entry(&mut self, collection: Node<'a>, child: Child<'a>, place: &Place) {
        if self.aliases.outermost().is_some() {
            return;
        }
        let entry = Entry::new(collection, child, place, &self.walker, &self.reach);
        if entry.is_everyday() {
            return;
        }
        let before = self.checked.findings.len();
        self.checked.findings.extend(CHECKS.entry.iter().filter_map(|check| check(&entry)));
        if let Some(finding) = entry.unusual_key().and_then(|key| first_finding(&key))
            && self.checked.findings[before..].iter().all(|other| other.span != finding.span)
        {
            self.checked.findings.push(finding);
        }
        if let Some(alias) = child.key.filter(|key| key.kind() == Kind::Alias) {
            self.check_alias(alias, place);
        }
    }

    fn value(&mut self, node: Node<'a>, place: Place, merged_into: Option<Node<'a>>) {
        match node.kind() {
            Kind::Alias => self.follow_alias(node, place, merged_into),
            Kind::Mapping | Kind::Sequence if self.aliases.outermost().is_some() => {
                let place = self.walker.enter(node, place);
                self.check_value(node, &place);
                node.children().for_each(|child| self.child(node, &place, child, merged_into));
            }
            Kind::Mapping | Kind::Sequence => {
                self.check_collection(node, &place);
                let place = self.walker.enter(node, place);
                self.check_value(node, &place);
                // Its children in later segments are checked with those.
                node.children_here().for_each(|child| self.child(node, &place, child, merged_into));
            }
            Kind::Scalar(style) => {
                self.scalar(node, style, &place);
                if !(self.is_known_word(node, &place) && takes_any_word(&place)) {
                    self.check_value(node, &place);
                }
            }
        }
    }

    /// `outer` is the place of the mapping, and `inner` that of the key's value.
    fn check_key(&mut self, entry: Child<'a>, outer: &Place, inner: &Place) {
        let Some(key) = entry.key else { return };
        if !outer.has_field() {
            return;
        }
        if inner.field.is_some() && self.is_known_word(key, outer) {
            return;
        }
        let visit = Visit { node: key, place: outer, walker: &self.walker, reach: &self.reach };
        for check in &CHECKS.key {
            if let Some(finding) = check(&visit, inner) {
                self.checked.findings.push(self.aliases.relocated(finding));
            }
        }
    }

    /// Whether a node is an ordinary word on which only the consumer's own field has a say.
    fn is_known_word(&self, node: Node<'a>, place: &Place) -> bool {
        !self.looks_names_up && place.schema.is_none() && node.word().is_some_and(is_ordinary)
    }

    fn check_value(&mut self, node: Node<'a>, place: &Place) {
        if !place.has_field() || place.merged {
            return;
        }
        let visit = Visit { node, place, walker: &self.walker, reach: &self.reach };
        let mut findings = Vec::new();
        CHECKS.value.iter().for_each(|check| check(&visit, &mut findings));
        for finding in findings {
            if !self.fault_starts.iter().any(|start| finding.span.contains(start)) {
                self.checked.findings.push(self.aliases.relocated(finding));
            }
        }
    }

    fn check_collection(&mut self, node: Node<'a>, place: &Place) {
        let visit = Visit { node, place, walker: &self.walker, reach: &self.reach };
        // One mistake gives one finding, and a syntax error inside the collection is the likelier cause.
        let holds_no_fault = |finding: &Finding| !self.fault_starts.iter().any(|start| finding.span.contains(start));
        self.checked.findings.extend(CHECKS.collection.iter().filter_map(|check| check(&visit)).filter(holds_no_fault));
        if node.kind() == Kind::Mapping {
            self.checked.findings.extend(CHECKS.mapping.iter().flat_map(|check| check(&visit)));
        }
    }

    fn scalar(&mut self, node: Node<'a>, style: Style, place: &Place) {
        if self.aliases.outermost().is_none() {
            self.checked.single_quote_lead +=
                i32::from(style == Style::SingleQuoted) - i32::from(style == Style::DoubleQuoted);
            self.embedded(node);
        }
        if is_word_among_words(node, style, place) && !self.walker.context.profile().parses_strings {
            return;
        }
        let finding = Scalar::of_value(node, place, &self.walker).and_then(|scalar| first_finding(&scalar));
        self.checked.findings.extend(match self.aliases.outermost() {
            Some(alias) => finding.and_then(|finding| aliases::moved_to_alias(finding, node, alias, &self.walker)),
            None => finding,
        });
    }

    fn embedded(&mut self, block: Node<'a>) {
        let Some(embedded) = Embedded::in_block(block, &self.walker, &mut self.earlier_embedded) else { return };
        self.checked.findings.extend(super::embedded::findings(&embedded, block, &self.walker));
        self.checked.embedded.push((block.span().start, embedded));
    }

    fn check_alias(&mut self, node: Node<'a>, place: &Place) {
        self.reach.set(Reach::Document);
        let visit = Visit { node, place, walker: &self.walker, reach: &self.reach };
        self.checked.findings.extend(CHECKS.alias.iter().filter_map(|check| check(&visit)));
    }

    /// Checks what an alias stands for against the field that the alias stands in.
    fn follow_alias(&mut self, alias: Node<'a>, place: Place, merged_into: Option<Node<'a>>) {
        if self.aliases.outermost().is_none() {
            self.check_alias(alias, &place);
        }
        let Some(target) = alias.resolved() else { return };
        let is_typed = place.field.is_some() || place.schema.is_some() || self.walker.context.profile().types_by_path;
        let is_worth_following = is_typed || matches!(target.kind(), Kind::Scalar(_));
        let has_room = self.walker.steps.len() < yamlens_syntax::MAX_DEPTH;
        if is_worth_following && has_room && self.aliases.enter(alias, target, &place) {
            self.value(target, place, merged_into);
            self.aliases.leave();
        }
    }
}

/// Most scalars are words in a field that takes any word, and no rule has anything to say about those.
fn is_word_among_words(node: Node<'_>, style: Style, place: &Place) -> bool {
    let takes_words = |field: &Field| field.accepts().string && field.accepts().format == Format::Plain;
    let is_word =
        matches!(style, Style::Literal | Style::Folded) || (style == Style::Plain && is_ordinary(node.written()));
    is_word && node.tag_span().is_none() && place.field.iter().chain(&place.schema).all(takes_words)
}

fn takes_any_word(place: &Place) -> bool {
    place.validation.is_none() && place.field.as_ref().is_none_or(|field| !field.may_have_constraints())
}
