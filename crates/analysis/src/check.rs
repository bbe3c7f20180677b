//! Applies the rules to the scalars of one segment.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use yamlens_readers::{Reader, is_ordinary};
use yamlens_schema::{Field, Format};
use yamlens_syntax::{Child, Kind, Node, NodeId, SegmentView, Style};

use crate::context::{Context, File};
use crate::embedded::Embedded;
use crate::place::{Place, Walker};
use crate::rules::{self, key_changes, syntax_error, type_mismatch};
use crate::scalar::Scalar;
use crate::wording::code;
use crate::{Edit, Finding, Fix, FixKind, Severity};

/// How deep a chain of aliases is followed.
const MOST_NESTED_ALIASES: usize = 32;

#[derive(Default)]
pub(crate) struct Checked {
    pub findings: Vec<Finding>,
    /// Single-quoted scalars less double-quoted ones, which tells the file's style.
    pub single_quote_lead: i32,
    /// An alias or a key led to other parts of the document, so any edit there may change the result.
    pub looks_elsewhere: bool,
}

/// A mapping whose keys override those that are merged in.
#[derive(Clone, Copy)]
struct Winner<'a> {
    mapping: Node<'a>,
    /// Only the keys from here on do.
    from: NodeId,
}

/// Checks the segments of one document.
pub(crate) struct Checker<'a> {
    walker: Walker<'a>,
    checked: Checked,
    /// For each mapping that was asked about, its keys by the text that they become.
    keys: FxHashMap<NodeId, key_changes::Keys<'a>>,
    /// For each mapping that takes part in a merge, the last of its keys with each text.
    merged_keys: FxHashMap<NodeId, FxHashMap<Cow<'a, str>, NodeId>>,
    /// The alias that is being followed, and the anchored collections seen below it, each of which is walked once.
    alias: Option<Node<'a>>,
    followed: FxHashSet<(NodeId, Place)>,
    alias_depth: usize,
    has_faults: Option<bool>,
    /// How many of the segment's findings, from the first on, are about its syntax.
    faults: usize,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(file: File<'a>, context: &'a Context) -> Self {
        let (checked, keys, merged_keys, followed) = Default::default();
        let walker = Walker::new(file, context);
        Self { walker, checked, keys, merged_keys, alias: None, followed, alias_depth: 0, has_faults: None, faults: 0 }
    }

    pub(crate) fn check(&mut self, segment: SegmentView<'a>) -> Checked {
        let context = self.walker.context;
        self.checked
            .findings
            .extend(segment.faults().filter_map(|fault| syntax_error::report(&fault, segment, context)));
        self.faults = self.checked.findings.len();
        if let Some(root) = segment.root() {
            let place = self.walker.go_to(root);
            self.value(root, place, &[]);
        }
        for (collection, children) in segment.continued() {
            let mut children = children.peekable();
            if children.peek().is_some() {
                let place = self.walker.go_to(collection);
                let place = self.walker.enter(collection, place);
                children.for_each(|child| self.child(collection, &place, child, &[]));
            }
        }
        std::mem::take(&mut self.checked)
    }

    /// There are `winners` when the child is merged into another mapping.
    fn child(&mut self, collection: Node<'a>, place: &Place, child: Child<'a>, winners: &[Winner<'a>]) {
        let depth = self.walker.steps.len();
        let inner = self.walker.descend(collection, place, child);
        if inner.merged {
            self.checked.looks_elsewhere = true;
            let refused = syntax_error::merged_scalar(child, self.walker.context);
            let refused = refused.filter(|_| self.alias.is_none() && !self.has_faults(child.value));
            self.checked.findings.extend(refused);
            let earlier = collection
                .children()
                .take_while(|item| item.value != child.value)
                .filter_map(|item| item.value.resolved());
            let whole = |mapping| Winner { mapping, from: NodeId::default() };
            let new_winners: Vec<Winner<'a>> = match child.key {
                // go-yaml v2 lets what is merged overwrite the keys above the `<<`.
                Some(key) if self.walker.context.profile().reader == Some(Reader::Kubectl) => {
                    vec![Winner { mapping: collection, from: key.id() }]
                }
                Some(_) => vec![whole(collection)],
                None => earlier.take(MOST_NESTED_ALIASES).map(whole).collect(),
            };
            self.value(child.value, inner, &[winners, &new_winners].concat());
        } else if !child.key.is_some_and(|key| winners.iter().any(|winner| self.has_key(*winner, key))) {
            if let Some(key) = child.key.filter(|_| self.alias.is_none()) {
                self.key(key, collection, &inner);
            }
            self.value(child.value, inner, &[]);
        }
        self.walker.steps.truncate(depth);
    }

    fn has_key(&mut self, Winner { mapping, from }: Winner<'a>, key: Node<'a>) -> bool {
        let keys = || mapping.children().filter_map(|child| child.key).map(|key| (key.text(), key.id())).collect();
        self.merged_keys.entry(mapping.id()).or_insert_with(keys).get(&key.text()).is_some_and(|last| *last >= from)
    }

    fn key(&mut self, key: Node<'a>, mapping: Node<'a>, place: &Place) {
        if key.resolved().is_none() {
            return self.alias(key, place.clone(), &[]);
        }
        if key.kind() == Kind::Scalar(Style::Plain) && is_ordinary(key.written()) && key.tag_span().is_none() {
            return;
        }
        let Some(scalar) = Scalar::new(key, true, place, &self.walker) else { return };
        let mut finding = rules::first_finding(&scalar);
        if finding.as_ref().map_or_else(|| key_changes::is_printed(&scalar), |own| own.rule == key_changes::RULE.name) {
            self.checked.looks_elsewhere = true;
            let keys = self.keys.entry(mapping.id()).or_insert_with(|| key_changes::keys_of(mapping, scalar.context));
            finding = key_changes::with_collision(finding, &scalar, keys);
        }
        self.checked.findings.extend(finding);
    }

    fn value(&mut self, node: Node<'a>, place: Place, winners: &[Winner<'a>]) {
        match node.kind() {
            Kind::Alias => self.alias(node, place, winners),
            Kind::Mapping | Kind::Sequence if self.alias.is_some() => {
                let place = self.walker.enter(node, place);
                node.children().for_each(|child| self.child(node, &place, child, winners));
            }
            Kind::Mapping | Kind::Sequence => {
                let is_news = |finding: &Finding| {
                    !self.checked.findings[..self.faults].iter().any(|fault| finding.span.contains(&fault.span.start))
                };
                let finding = type_mismatch::check_brackets(node, &place, &self.walker).filter(is_news);
                self.checked.findings.extend(finding);
                let place = self.walker.enter(node, place);
                node.children_here().for_each(|child| self.child(node, &place, child, winners));
            }
            Kind::Scalar(style) => self.scalar(node, style, &place),
        }
    }

    fn scalar(&mut self, node: Node<'a>, style: Style, place: &Place) {
        if self.alias.is_none() {
            self.checked.single_quote_lead +=
                i32::from(style == Style::SingleQuoted) - i32::from(style == Style::DoubleQuoted);
            if let Some(embedded) = Embedded::in_node(node, self.walker.path(), self.walker.file, self.walker.context) {
                self.checked.findings.extend(embedded.findings(self.walker.file));
            }
        }
        // Most scalars are words in a field that takes any word, and no rule has anything to say about those.
        let takes_words = |field: &Field| field.accepts().string && field.accepts().format == Format::Plain;
        let is_word =
            matches!(style, Style::Literal | Style::Folded) || (style == Style::Plain && is_ordinary(node.written()));
        if is_word && place.field.iter().chain(&place.schema).all(takes_words) && node.tag_span().is_none() {
            return;
        }
        let Some(finding) =
            Scalar::new(node, false, place, &self.walker).and_then(|scalar| rules::first_finding(&scalar))
        else {
            return;
        };
        let finding = match self.alias {
            Some(alias) => self.through_alias(finding, node, alias),
            None => Some(finding),
        };
        self.checked.findings.extend(finding);
    }

    fn alias(&mut self, alias: Node<'a>, place: Place, winners: &[Winner<'a>]) {
        self.checked.looks_elsewhere = true;
        let Some(target) = alias.resolved() else {
            // A template, or a line that was left out, may define the anchor.
            if self.alias.is_none() && !alias.is_opaque() && !self.walker.context.templated && !self.has_faults(alias) {
                self.checked.findings.push(syntax_error::unknown_anchor(alias));
            }
            return;
        };
        let untyped = place.field.is_none() && place.schema.is_none() && !self.walker.context.profile().types_by_path;
        if (untyped && matches!(target.kind(), Kind::Mapping | Kind::Sequence))
            || self.alias_depth == MOST_NESTED_ALIASES
        {
            return;
        }
        let outer = self.alias;
        if outer.is_none() {
            self.followed.clear();
        }
        if self.walker.steps.len() < yamlens_syntax::MAX_DEPTH && self.followed.insert((target.id(), place.clone())) {
            (self.alias, self.alias_depth) = (outer.or(Some(alias)), self.alias_depth + 1);
            self.value(target, place, winners);
            (self.alias, self.alias_depth) = (outer, self.alias_depth - 1);
        }
    }

    /// Only the node's own document counts, since an edit to another does not have this one checked again.
    fn has_faults(&mut self, node: Node<'a>) -> bool {
        let source = self.walker.file.source;
        *self.has_faults.get_or_insert_with(|| {
            let segments = source.document_around(source.segment_at(node.span().start).unwrap_or(0));
            segments.flat_map(|index| source.segment(index).faults()).any(|fault| fault.problem.harms_tree())
        })
    }

    /// Moves a finding to the alias that brings the value here, unless the value is reported just as well at home.
    fn through_alias(&self, mut finding: Finding, node: Node<'a>, alias: Node<'a>) -> Option<Finding> {
        let mut home = Walker::new(self.walker.file, self.walker.context);
        let place = home.go_to(node);
        let at_home = Scalar::new(node, false, &place, &home);
        let reported = at_home.as_ref().and_then(rules::first_finding).filter(|own| own.severity > Severity::Hint);
        if finding.severity == Severity::Hint || (reported.is_some() && finding.severity < Severity::Error) {
            return None;
        }
        if reported.is_some() {
            finding.fixes.clear();
        } else if alias.resolved() == Some(node) {
            // The value may be right where it is defined, so the alias gives way to a copy.
            let copy = |fix: &Fix| Some(Edit { span: alias.span(), text: fix.edits.last()?.text.clone() });
            finding.fixes.iter_mut().for_each(|fix| fix.edits = copy(fix).into_iter().collect());
        } else {
            // Only ever adding quotes there means that two uses cannot undo each other's fix.
            let free = at_home
                .is_none_or(|scalar| scalar.expectation.is_none_or(|own| own.accepts.string && !own.is_numeric()));
            finding.fixes.retain(|fix| free && fix.kind == FixKind::Quote);
        }
        finding.message = format!("through {}, {}", code(alias.written()), finding.message);
        finding.span = alias.span();
        Some(finding.related_to(None, node.span(), "the value comes from here"))
    }
}
