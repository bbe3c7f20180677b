//! Each segment's findings, brought up to date after an edit by checking only the segments that it can affect.

use std::sync::Arc;

use yamlens_consumers::Context;
use yamlens_consumers::directive::file_overrides;
use yamlens_deploy::embedded::Embedded;
use yamlens_model::file::File;
use yamlens_model::{Finding, Overrides, Span};
use yamlens_syntax::{Node, SegmentView, Source};

use super::visitor::{Checked, Visitor};
use crate::rules::Reach;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Segments;

/// Hands `ask` the results for the file's present text. It must not call this again for the same file.
pub fn with_checked_segments<T>(file: File<'_>, ask: impl FnOnce(&CheckedSegments) -> T) -> T {
    file.update(&Segments, |inner, segments: &mut CheckedSegments| {
        segments.refresh(inner);
        ask(segments)
    })
}

/// Lets a file whose source is an edited clone of another's start from that one's results.
pub fn inherit_results(original: File<'_>, copy: File<'_>) {
    let inherited = with_checked_segments(original, |segments| CheckedSegments {
        slots: segments.slots.iter().map(Slot::copied).collect(),
        version: segments.version,
        overrides: segments.overrides.clone(),
        // The segments with an embedded file have to be checked again, wherever the edit is.
        pending: segments
            .results()
            .any(|(_, result)| !result.checked.embedded.is_empty())
            .then_some(0..segments.slots.len()),
        earlier_embedded: Vec::new(),
    });
    copy.update(&Segments, |_, segments: &mut CheckedSegments| *segments = inherited);
}

#[derive(Default)]
pub struct CheckedSegments {
    /// One for each segment.
    slots: Vec<Slot>,
    /// The [`Source::version`] that the slots were last matched with.
    version: Option<u64>,
    /// What the top of the file says, which holds for all its documents.
    overrides: Overrides,
    /// The segments whose documents are still to be gone through. Some are left if a refresh was cancelled.
    pending: Option<Span>,
    /// The embedded files of the segments that edits have replaced, until their successors are checked.
    earlier_embedded: Vec<Embedded>,
}

struct Slot {
    /// Stands for the segment's text.
    id: u64,
    result: Option<SegmentResult>,
}

struct SegmentResult {
    /// With the segment's text, these two are all that the findings rest on, unless their reach is further.
    surroundings: u64,
    context: Arc<Context>,
    /// Where the segment stood when it was checked, which is what the findings' offsets count from.
    start: usize,
    /// Its index at that time, which is what the reach counts from.
    index: usize,
    /// An edit has touched another segment within its reach.
    is_outdated: bool,
    checked: Checked,
}

impl CheckedSegments {
    /// The context of the document that holds a segment.
    pub fn context(&self, segment: usize) -> Option<Arc<Context>> {
        Some(self.slots.get(segment)?.result.as_ref()?.context.clone())
    }

    /// The file that is embedded in a block.
    pub fn embedded_in(&self, block: Node<'_>, source: &Source) -> Option<&Embedded> {
        let index = source.segment_at(block.span().start)?;
        let result = self.slots[index].result.as_ref()?;
        let start_then = block.span().start - source.segment(index).span().start + result.start;
        result.checked.embedded.iter().find(|(start, _)| *start == start_then).map(|(_, file)| file)
    }

    /// The indices of the segments that have findings, or that a finding about a whole collection points into.
    pub fn flagged(&self, source: &Source) -> impl Iterator<Item = usize> {
        self.results().flat_map(move |(index, result)| {
            let starts = result.checked.findings.iter().map(|finding| finding.span.start);
            let marked = starts.map(move |start| start + source.segment(index).span().start - result.start);
            marked.flat_map(move |start| [Some(index), source.segment_at(start)]).flatten()
        })
    }

    /// All segments' findings, at their present offsets.
    pub(super) fn findings(&self, source: &Source) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (index, result) in self.results() {
            let moved = |offset: usize| offset + source.segment(index).span().start - result.start;
            findings.extend(result.checked.findings.iter().map(|finding| finding.clone().moved(moved)));
        }
        findings
    }

    pub(super) fn prefers_single_quotes(&self) -> bool {
        self.results().map(|(_, result)| result.checked.single_quote_lead).sum::<i32>() > 0
    }

    fn results(&self) -> impl Iterator<Item = (usize, &SegmentResult)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.result.as_ref()?)))
    }

    fn refresh(&mut self, file: File<'_>) {
        let overrides = file_overrides(file);
        if file.source.refusal().is_some() || overrides != self.overrides {
            *self = Self { overrides, ..Self::default() };
        }
        if file.source.refusal().is_none() && self.version != Some(file.source.version()) {
            self.replace_edited_slots(file.source);
            self.version = Some(file.source.version());
        }
        while let Some(pending) = self.pending.clone() {
            let document = file.source.document_around(pending.start);
            self.refresh_document(file, document.clone());
            self.pending = Some(document.end..pending.end).filter(|rest| !rest.is_empty());
        }
        self.earlier_embedded.clear();
    }

    /// Gives the segments that are new since the last refresh empty slots, and notes them as pending.
    fn replace_edited_slots(&mut self, source: &Source) {
        let count = source.segments().len();
        let is_same = |(slot, segment): &(&Slot, SegmentView<'_>)| slot.id == segment.id();
        let before = self.slots.iter().zip(source.segments()).take_while(is_same).count();
        if before == count && count == self.slots.len() {
            return;
        }
        let after = self.slots[before..].iter().rev().zip(source.segments().rev()).take_while(is_same).count();
        self.outdate_results_that_reach(before..self.slots.len() - after);
        let new_slots = (before..count - after).map(|index| Slot { id: source.segment(index).id(), result: None });
        for old in self.slots.splice(before..self.slots.len() - after, new_slots) {
            self.earlier_embedded.extend(old.result.into_iter().flat_map(SegmentResult::into_embedded));
        }
        let pending = match self.pending {
            // What a cancelled refresh has left may have moved.
            Some(_) => 0..count,
            // A document may also have lost its last segments, or gained those of the next.
            None => before.saturating_sub(1)..count.min(count - after + 1),
        };
        self.pending = Some(pending).filter(|pending| !pending.is_empty());
    }

    /// `replaced` is empty where segments were only inserted.
    fn outdate_results_that_reach(&mut self, replaced: Span) {
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if let Some(result) = &mut slot.result
                && let Reach::Segments { first, last } = result.checked.reach
            {
                let (first, last) =
                    ((first + index).saturating_sub(result.index), (last + index).saturating_sub(result.index));
                result.is_outdated |= first < replaced.end && replaced.start <= last;
            }
        }
    }

    fn refresh_document(&mut self, file: File<'_>, segments: Span) {
        let context = self.recognise(file, segments.clone());
        let mut visitor = Visitor::new(file, &context);
        for index in segments {
            let (slot, segment) = (&mut self.slots[index], file.source.segment(index));
            if slot.result.as_ref().is_some_and(|result| result.holds_for(segment, &context)) {
                continue;
            }
            file.lookup.stop_if_cancelled();
            self.earlier_embedded.extend(slot.result.take().into_iter().flat_map(SegmentResult::into_embedded));
            let checked = if context.profile().is_yaml() {
                visitor.check_again(segment, &mut self.earlier_embedded)
            } else {
                Checked::default()
            };
            let (surroundings, start) = (segment.surroundings(), segment.span().start);
            let context = context.clone();
            slot.result = Some(SegmentResult { surroundings, context, start, index, is_outdated: false, checked });
        }
    }

    /// A document's context. If it is as before, so is its address, which is quicker to compare for each segment.
    fn recognise(&self, file: File<'_>, segments: Span) -> Arc<Context> {
        let recognised = Context::of(file, segments.clone(), &self.overrides);
        let earlier = segments.into_iter().find_map(|index| self.context(index));
        earlier.filter(|earlier| **earlier == recognised).unwrap_or_else(|| Arc::new(recognised))
    }
}

impl Slot {
    /// An embedded file is edited in place, so a result that holds one is not shared.
    fn copied(&self) -> Self {
        let result = self.result.as_ref().filter(|result| result.checked.embedded.is_empty()).map(|result| {
            let checked = Checked { findings: result.checked.findings.clone(), embedded: Vec::new(), ..result.checked };
            SegmentResult { context: result.context.clone(), checked, ..*result }
        });
        Self { id: self.id, result }
    }
}

impl SegmentResult {
    /// Whether the findings still hold after an edit elsewhere in the segment's document.
    fn holds_for(&self, segment: SegmentView<'_>, context: &Arc<Context>) -> bool {
        Arc::ptr_eq(&self.context, context)
            && self.surroundings == segment.surroundings()
            && self.checked.reach != Reach::Document
            && !self.is_outdated
    }

    fn into_embedded(self) -> impl Iterator<Item = Embedded> {
        self.checked.embedded.into_iter().map(|(_, file)| file)
    }
}
