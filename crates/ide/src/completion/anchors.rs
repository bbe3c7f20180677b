//! The anchors that an alias may name.

use rustc_hash::FxHashSet;
use yamlens_model::merge::is_merge_key;
use yamlens_model::wording::{printable, shortened};
use yamlens_syntax::{Kind, Node};

use super::{Completion, CompletionKind, Slot};

/// The anchors above the probe in its document, the nearest first. `star` is put before each name.
pub(super) fn aliases(slot: &Slot<'_>, star: &str) -> Vec<Completion> {
    let (source, probe) = (slot.file.source, slot.probe);
    let key = probe.as_child().and_then(|child| child.key);
    let is_merged = key.map_or(slot.position.place.merged, is_merge_key);
    let around: Vec<Node<'_>> = probe.ancestors().collect();
    let segments = source.document_around(probe.segment_index()).start..=probe.segment_index();
    let mut anchors: Vec<_> = segments.flat_map(|index| source.segment(index).anchors()).collect();
    anchors.retain(|(_, span)| span.end <= probe.span().start);

    let mut seen = FxHashSet::default();
    let mut items = Vec::new();
    for (node, _) in anchors.into_iter().rev() {
        // An anchor hides earlier ones of its name. An alias inside its own anchor's value would never end.
        let Some(name) = node.anchor().filter(|name| seen.insert(*name) && !around.contains(&node)) else { continue };
        let detail = match node.kind() {
            Kind::Mapping => "a mapping".into(),
            _ if is_merged => continue,
            Kind::Sequence => "a list".into(),
            _ => shortened(&node.text()),
        };
        items.push(Completion {
            detail,
            ..Completion::new(CompletionKind::Anchor, printable(name), format!("{star}{name}"))
        });
    }
    items
}
