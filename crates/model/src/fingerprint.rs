//! Identifies a finding in a baseline, in a way that survives moved lines and reworded messages.
//!
//! Baselines store fingerprints, so a change to how they are made needs a new version of that format.

use rustc_hash::FxHashMap;
use yamlens_syntax::{Child, Kind, Node, NodeId, Source};

use super::wording::shortened;
use crate::{Finding, Span};

/// How many of a mapping's entries are searched for its `name`, `kind` or `metadata`.
const MAX_SEARCHED_ENTRIES: usize = 200;

/// How many characters of a line count.
const MAX_CHARACTERS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint {
    /// The object, and the keys that lead to the finding: `Pod/web spec.containers[app].env[PORT].value`.
    pub place: String,
    pub rule: String,
    /// A hash of the flagged text.
    pub hash: String,
}

impl Fingerprint {
    /// The form that is stored for a secret. It fits the finding whatever the value is.
    pub fn without_hash(self) -> Self {
        Self { hash: "secret".into(), ..self }
    }

    /// The form that is stored if a part of a secret was taken for a key.
    pub fn without_place(self) -> Self {
        Self { place: String::new(), ..self.without_hash() }
    }
}

/// Makes the fingerprints of one text. Its findings share most of the work.
pub struct Fingerprinter<'a> {
    source: &'a Source,
    leaves_of_segment: FxHashMap<usize, Vec<Node<'a>>>,
    children: FxHashMap<NodeId, Vec<Child<'a>>>,
    keys: FxHashMap<NodeId, String>,
    object_of_segment: FxHashMap<usize, String>,
}

impl<'a> Fingerprinter<'a> {
    pub fn new(source: &'a Source) -> Self {
        let (leaves_of_segment, children, keys, object_of_segment) = Default::default();
        Self { source, leaves_of_segment, children, keys, object_of_segment }
    }

    pub fn of(&mut self, finding: &Finding) -> Fingerprint {
        let rope = self.source.rope();
        let span = finding.whole_span.as_ref().unwrap_or(&finding.span);
        let start = span.start.min(rope.len_bytes());
        let line = rope.byte_to_line(start);
        let (line_start, line_end) = (rope.line_to_byte(line), rope.line_to_byte(line + 1));
        let segment = self.source.segment_at(start);
        // What stands on an earlier line is no part of the place: a new key may come between at any time.
        let leaf = segment.and_then(|segment| self.leaf_before(segment, start));
        let leaf = leaf.filter(|leaf| leaf.span().end > line_start);

        let mut text = self.words(start..span.end.clamp(start, line_end));
        if text.is_empty() {
            text = self.words(line_start..line_end);
        } else if leaf.is_some_and(|leaf| leaf.span().start < line_start) {
            // The keys of a file that is embedded in a block scalar are not in the tree.
            let before = self.words(line_start..start);
            text.insert_str(0, before.trim_start_matches("- ").split_inclusive(':').next().unwrap_or_default());
        }
        let keys = leaf.map(|leaf| self.keys_to(leaf)).unwrap_or_default();
        let object = segment.map(|segment| self.object(segment)).unwrap_or_default();
        Fingerprint {
            place: format!("{object} {}", keys.strip_prefix('.').unwrap_or(&keys)).trim().into(),
            rule: finding.rule.into(),
            hash: format!("{:08x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 32),
        }
    }

    /// The text of a span, with one space between its words.
    fn words(&self, span: Span) -> String {
        let rope = self.source.rope();
        let characters = rope.slice(rope.byte_to_char(span.start)..rope.byte_to_char(span.end)).chars();
        let text: String = characters.skip_while(|c| c.is_whitespace()).take(MAX_CHARACTERS).collect();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn leaf_before(&mut self, segment: usize, offset: usize) -> Option<Node<'a>> {
        let source = self.source;
        let leaves =
            self.leaves_of_segment.entry(segment).or_insert_with(|| source.segment(segment).leaves().collect());
        leaves[..leaves.partition_point(|leaf| leaf.span_with_tag().start <= offset)].last().copied()
    }

    /// An item of a list goes by its `name`, if it has one, and never by its position.
    fn keys_to(&mut self, node: Node<'a>) -> String {
        let Some(parent) = node.parent() else { return String::new() };
        if let Some(known) = self.keys.get(&node.id()) {
            return known.clone();
        }
        let siblings = self.children.entry(parent.id()).or_insert_with(|| parent.children().collect());
        let child = siblings.get(siblings.partition_point(|child| child.value.id() < node.id()));
        let step = match child.and_then(|child| child.key) {
            Some(key) => format!(".{}", first_line(key)),
            None => format!("[{}]", text_under(node, "name").unwrap_or_else(|| kind_and_name(node))),
        };
        let keys = self.keys_to(parent) + &step;
        self.keys.insert(node.id(), keys.clone());
        keys
    }

    fn object(&mut self, segment: usize) -> String {
        let source = self.source;
        let name = || {
            let root = source.segment(source.document_around(segment).start).root();
            root.map(kind_and_name).unwrap_or_default()
        };
        self.object_of_segment.entry(segment).or_insert_with(name).clone()
    }
}

/// `Deployment/web`, or nothing for a node that is no Kubernetes object.
fn kind_and_name(node: Node<'_>) -> String {
    let Some(kind) = text_under(node, "kind") else { return String::new() };
    let metadata = node.get_within(MAX_SEARCHED_ENTRIES, "metadata");
    match metadata.and_then(|metadata| text_under(metadata, "name")) {
        Some(name) => format!("{kind}/{name}"),
        None => kind,
    }
}

fn text_under(mapping: Node<'_>, key: &str) -> Option<String> {
    let value = mapping.get_within(MAX_SEARCHED_ENTRIES, key)?;
    (matches!(value.kind(), Kind::Scalar(_)) && !value.is_opaque()).then(|| first_line(value))
}

fn first_line(node: Node<'_>) -> String {
    shortened(node.text().split(['\n', '\r']).next().unwrap_or_default())
}
