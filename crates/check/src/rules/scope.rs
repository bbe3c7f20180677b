//! The scopes that a rule can register for (`Check`), and the arguments that each is called with.
//!
//! Findings are kept for each segment. A rule may look at the node that it is handed, at its ancestors and at their
//! steering keys. For anything else it calls a method here, which tells the engine that the result rests on more.

use std::cell::Cell;
use std::sync::LazyLock;

use yamlens_consumers::{Context, Scalar, Walker};
use yamlens_model::extent::segments_of;
use yamlens_model::file::File;
use yamlens_model::place::Place;
use yamlens_model::repeated_keys::repeated_keys;
use yamlens_model::{Finding, LeadIn, RelatedKind, Span};
use yamlens_readers::is_ordinary;
use yamlens_syntax::{Child, Fault, Kind, Node, SegmentView, Style};

use super::template::{Printed, UsedValue};
use super::{RULES, Setup};

type FaultCheck = fn(&Fault, SegmentView<'_>, &Context) -> Option<Finding>;
type ScalarCheck = fn(&Scalar<'_>) -> Option<Finding>;
type EntryCheck = fn(&Entry<'_>) -> Option<Finding>;
type NodeCheck = fn(&Visit<'_>) -> Option<Finding>;
type MappingCheck = fn(&Visit<'_>) -> Vec<Finding>;
type KeyCheck = fn(&Visit<'_>, &Place) -> Option<Finding>;
type ValueCheck = fn(&Visit<'_>, &mut Vec<Finding>);
type FileCheck = fn(File<'_>, &Context) -> Vec<Finding>;
type PrintedCheck = fn(&Printed<'_>) -> Option<Finding>;
type UsedValueCheck = fn(&UsedValue<'_>) -> Option<Finding>;
type SetupCheck = fn(&Setup<'_>) -> Vec<Finding>;

/// A scope, with the function that a rule has for it.
pub(crate) enum Check {
    /// Each broken place in the text.
    Fault(FaultCheck),
    /// Each key and value, also where an alias brings it to another field. Ordinary words in a field that takes any
    /// word are passed over. Only the first rule's finding counts.
    Scalar(ScalarCheck),
    /// Each entry of a mapping and each item of a list, unless it is [an everyday one](Entry::is_everyday). A finding
    /// at the key takes the place of a scalar rule's.
    Entry(EntryCheck),
    /// Each mapping and each list.
    Collection(NodeCheck),
    /// Each mapping, where it is written. Its findings may lie anywhere in it.
    Mapping(MappingCheck),
    /// Each key of a mapping that has a field, also where an alias brings it. The visit has the mapping's place, and
    /// the second argument is that of the key's value, where the walker stands. A word that names a known field may be
    /// passed over.
    Key(KeyCheck),
    /// Each value that has a field, also where an alias brings it. It adds to the list. A word in a field that has
    /// no rule about words may be passed over.
    Value(ValueCheck),
    Alias(NodeCheck),
    /// The whole file, with the context of its first document. It runs after every edit, so it has to be quick or
    /// keep its work in the store.
    File(FileCheck),
    /// Each value that a Helm template prints, unless a scalar rule finds fault with it there. Only the first rule's
    /// finding counts.
    Printed(PrintedCheck),
    /// Each scalar in a values file that some template prints otherwise than it is written, on the same terms.
    UsedValue(UsedValueCheck),
    /// The comments and settings that configure the file.
    Setup(SetupCheck),
}

/// All rules' functions, by scope.
#[derive(Default)]
pub(crate) struct Checks {
    pub fault: Vec<FaultCheck>,
    pub scalar: Vec<ScalarCheck>,
    pub entry: Vec<EntryCheck>,
    pub collection: Vec<NodeCheck>,
    pub mapping: Vec<MappingCheck>,
    pub key: Vec<KeyCheck>,
    pub value: Vec<ValueCheck>,
    pub alias: Vec<NodeCheck>,
    pub file: Vec<FileCheck>,
    pub printed: Vec<PrintedCheck>,
    pub used_value: Vec<UsedValueCheck>,
    pub setup: Vec<SetupCheck>,
}

pub(crate) static CHECKS: LazyLock<Checks> = LazyLock::new(|| {
    let mut checks = Checks::default();
    for check in RULES.iter().flat_map(|rule| rule.checks) {
        match *check {
            Check::Fault(check) => checks.fault.push(check),
            Check::Scalar(check) => checks.scalar.push(check),
            Check::Entry(check) => checks.entry.push(check),
            Check::Collection(check) => checks.collection.push(check),
            Check::Mapping(check) => checks.mapping.push(check),
            Check::Key(check) => checks.key.push(check),
            Check::Value(check) => checks.value.push(check),
            Check::Alias(check) => checks.alias.push(check),
            Check::File(check) => checks.file.push(check),
            Check::Printed(check) => checks.printed.push(check),
            Check::UsedValue(check) => checks.used_value.push(check),
            Check::Setup(check) => checks.setup.push(check),
        }
    }
    checks
});

/// How much of the text a segment's findings rest on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reach {
    /// The segment and its surroundings.
    #[default]
    Segment,
    /// Also the segments with these indices, which hold the collections that were read as a whole.
    Segments { first: usize, last: usize },
    /// Any edit in its document may change them.
    Document,
}

impl Reach {
    fn joined(self, other: Self) -> Self {
        match (self, other) {
            (Self::Document, _) | (_, Self::Document) => Self::Document,
            (Self::Segment, wider) | (wider, Self::Segment) => wider,
            (Self::Segments { first, last }, Self::Segments { first: other_first, last: other_last }) => {
                Self::Segments { first: first.min(other_first), last: last.max(other_last) }
            }
        }
    }
}

/// Notes that the findings rest on all that is written in a node, and tells which segments hold it.
fn reach_over(node: Node<'_>, file: File<'_>, reach: &Cell<Reach>) -> Span {
    let segments = segments_of(node, file.source);
    // Even a collection that ends with its segment can gain entries from an edit to the next.
    let last = if node.may_go_on() { segments.end } else { segments.start };
    reach.set(reach.get().joined(Reach::Segments { first: segments.start, last }));
    segments
}

/// A node at a place. The walker stands at it.
#[derive(Clone, Copy)]
pub(crate) struct Visit<'a> {
    pub node: Node<'a>,
    pub place: &'a Place,
    pub walker: &'a Walker<'a>,
    pub reach: &'a Cell<Reach>,
}

impl<'a> Visit<'a> {
    /// Lets the rule read all that is written in a node: this one, or an ancestor. An edit there calls it again.
    pub(crate) fn read_whole(&self, node: Node<'_>) {
        reach_over(node, self.walker.file, self.reach);
    }

    /// The entries of this mapping that share their key's text, in groups. It is quick however long the mapping is.
    pub(crate) fn repeated_keys(&self) -> Vec<Vec<Child<'a>>> {
        self.read_whole(self.node);
        repeated_keys(self.node, self.walker.file)
    }

    /// Whether the tree of this document may lack or misplace something.
    pub(crate) fn document_has_faults(&self) -> bool {
        document_has_faults(self.node, self.walker.file, self.reach)
    }
}

/// Moves a finding to the alias that brings its text to the wrong place. That text may be right where it stands.
pub(crate) fn through_alias(finding: Finding, alias: Node<'_>) -> Finding {
    let moved = finding.copied_to(alias.span()).with_lead_in(LeadIn::Alias(alias.written().into()));
    moved.related_to(None, finding.span, RelatedKind::AliasedText)
}

/// An entry of a mapping or an item of a list, where it is written. The walker stands at its value.
pub(crate) struct Entry<'a> {
    pub child: Child<'a>,
    /// The place of its value.
    pub place: &'a Place,
    pub walker: &'a Walker<'a>,
    collection: Node<'a>,
    reach: &'a Cell<Reach>,
}

impl<'a> Entry<'a> {
    pub(crate) fn new(
        collection: Node<'a>,
        child: Child<'a>,
        place: &'a Place,
        walker: &'a Walker<'a>,
        reach: &'a Cell<Reach>,
    ) -> Self {
        Self { child, place, walker, collection, reach }
    }

    /// Whether it is an ordinary key with a collection, or has only an ordinary word up to the end of its line.
    pub(crate) fn is_everyday(&self) -> bool {
        let Child { key, value, .. } = self.child;
        // Text that begins with a digit may be an amount with a unit.
        let is_name = |word: &str| is_ordinary(word) && !word.as_bytes()[0].is_ascii_digit();
        let has_everyday_value = match value.kind() {
            Kind::Mapping | Kind::Sequence => key.is_some(),
            _ => value.word().is_some_and(is_name) && value.ends_line(),
        };
        has_everyday_value && !self.place.merged && key.is_none_or(|key| key.word().is_some_and(is_ordinary))
    }

    /// The key, unless it is a word that every reader takes for a string, as nearly all keys are.
    pub(crate) fn unusual_key(&self) -> Option<Scalar<'a>> {
        let key = self.child.key?;
        let is_word = key.kind() == Kind::Scalar(Style::Plain) && is_ordinary(key.written());
        if is_word && key.tag_span().is_none() {
            return None;
        }
        Scalar::of_key(key, self.place, self.walker)
    }

    /// The collection that holds the entry, for a look at its other entries.
    pub(crate) fn whole_collection(&self) -> Node<'a> {
        reach_over(self.collection, self.walker.file, self.reach);
        self.collection
    }

    /// See [`Visit::document_has_faults`].
    pub(crate) fn document_has_faults(&self) -> bool {
        document_has_faults(self.child.value, self.walker.file, self.reach)
    }
}

/// Names the list of where each document of a file starts, and whether it has faults.
#[derive(Clone, PartialEq, Eq, Hash)]
struct FaultsByDocument;

fn document_has_faults(node: Node<'_>, file: File<'_>, reach: &Cell<Reach>) -> bool {
    reach.set(Reach::Document);
    let documents = file.cached(&FaultsByDocument, |file| {
        let mut documents: Vec<(usize, bool)> = Vec::new();
        for segment in file.source.segments() {
            if segment.starts_document() {
                documents.push((segment.span().start, false));
            }
            if let Some((_, has_faults)) = documents.last_mut() {
                *has_faults |= segment.faults().any(|fault| fault.problem.harms_tree());
            }
        }
        documents
    });
    let begun = documents.partition_point(|(start, _)| *start <= node.span().start);
    documents[..begun].last().is_some_and(|(_, has_faults)| *has_faults)
}
