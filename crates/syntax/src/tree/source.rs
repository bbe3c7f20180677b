//! A text with its tree, kept up to date through edits.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use ropey::Rope;
use rustc_hash::FxHashMap;

use super::difference;
use super::join;
use super::opening;
use super::rescan::{self, Edit, Reader, Scanned};
use super::segment::Segment;
use crate::parse::parser::Parsed;
use crate::{Fault, MAX_SIZE, Node, NodeId, Refusal, SegmentView, Span};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Keys whose value decides what the entries beside them mean, as `kind` does; see [`SegmentView::surroundings`].
    pub steering_keys: &'static [&'static str],
    /// Words that are looked for once in each segment; see [`Source::segments_with`].
    pub watchwords: &'static [&'static str],
    /// Skip the parse of segments that the line scan proves well-formed.
    pub sketch: bool,
    /// Skip it only when a long text is opened, whose first findings would otherwise wait for the parser.
    pub sketch_at_opening: bool,
}

#[derive(Clone)]
pub struct Source {
    rope: Rope,
    options: Options,
    version: u64,
    pub(crate) segments: Vec<Segment>,
    /// The indices behind [`Source::noteworthy`].
    noteworthy: Vec<usize>,
    /// The tree of the segment that was parsed last, which the next keystroke most likely touches.
    last_parse: Option<Parsed>,
    anchors: OnceLock<FxHashMap<String, Vec<NodeId>>>,
    /// The text in one piece, for [`Node::written`] of a flow collection that spans segments.
    whole_text: OnceLock<String>,
}

impl Source {
    pub fn new(text: &str, options: Options) -> Self {
        let (segments, noteworthy, last_parse, anchors, whole_text) = Default::default();
        let rope = Rope::from_str(text);
        let mut source = Self { rope, options, version: 0, segments, noteworthy, last_parse, anchors, whole_text };
        source.segments = opening::segments(if text.len() > MAX_SIZE { "" } else { text }, options);
        source.place_from(0);
        join::join(&mut source.segments);
        source
    }

    pub fn rope(&self) -> &Rope {
        &self.rope
    }

    /// Two sources with one version have the same segments.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Replaces the whole text. Only the part that differs is edited, so the segments around it are kept.
    pub fn update(&mut self, new_text: &str) {
        if let Some((span, replacement)) = difference::changed_middle(&self.rope, new_text) {
            self.edit(span, replacement);
        }
    }

    /// Replaces `span`, which must lie on character boundaries, and reparses the segments that this changes.
    pub fn edit(&mut self, span: Span, replacement: &str) {
        let too_large = self.rope.len_bytes() > MAX_SIZE;
        let chars = self.rope.byte_to_char(span.start)..self.rope.byte_to_char(span.end);
        self.rope.remove(chars.clone());
        self.rope.insert(chars.start, replacement);
        if too_large || self.rope.len_bytes() > MAX_SIZE {
            *self = Self::new(&self.rope.to_string(), self.options);
            return;
        }
        let edit = Edit { span, inserted: replacement.len() };
        let (outdated, scanned) = rescan::rescan(&self.rope, &mut self.segments, &edit);
        let mut fresh: Vec<Segment> = scanned.into_iter().map(|scanned| self.segment_for(scanned)).collect();
        let changed = outdated.start..outdated.start + fresh.len();
        let is_joined = join::copy_places(&mut fresh, &self.segments[outdated.clone()]);
        self.segments.splice(outdated, fresh);
        self.place_from(changed.start);
        if !is_joined {
            self.rejoin(changed);
        }
    }

    /// Parses a piece, unless the scan has made the same of it as before.
    fn segment_for(&mut self, Scanned { text, state, piece, old }: Scanned) -> Segment {
        match old.map(|index| &self.segments[index]).filter(|old| old.matches_scan(&text, &piece)) {
            Some(old) => Segment { state, reach: piece.reach, ..old.clone() },
            None => Segment::new(text, state, piece, self.options, &mut self.last_parse),
        }
    }

    /// The segments that have one of the options' watchwords in their text.
    pub fn segments_with(&self, watchword: &'static str) -> impl Iterator<Item = SegmentView<'_>> {
        self.noteworthy().filter(move |segment| segment.data().has_watchword && segment.text().contains(watchword))
    }

    /// Parses those of these segments that were only sketched.
    pub fn confirm(&mut self, indices: impl IntoIterator<Item = usize>) {
        let options = Options { sketch: false, ..self.options };
        for index in indices {
            let old = &self.segments[index];
            if old.sketched {
                let mut reader = Reader::new(&self.rope);
                reader.go_to(old.start);
                let (text, piece) = reader.next_piece(&mut old.state.clone(), old.start + old.reach);
                self.segments[index] = Segment::new(text.into(), old.state.clone(), piece, options, &mut None);
            }
        }
        self.place_from(0);
        join::join(&mut self.segments);
    }

    /// Gives this segment and all later ones their offset, and renews what refers to them by index.
    fn place_from(&mut self, first: usize) {
        static NEXT_VERSION: AtomicU64 = AtomicU64::new(0);
        self.version = NEXT_VERSION.fetch_add(1, Ordering::Relaxed);
        let mut start = self.segments[..first].last().map_or(0, Segment::end);
        self.noteworthy.retain(|index| *index < first);
        for (index, segment) in self.segments.iter_mut().enumerate().skip(first) {
            segment.start = start;
            start = segment.end();
            self.noteworthy.extend(segment.is_noteworthy.then_some(index));
        }
        self.anchors.take();
        self.whole_text.take();
    }

    /// Joins the documents that these new segments touch.
    fn rejoin(&mut self, changed: Span) {
        let first = changed.start.checked_sub(1).map_or(0, |before| self.document_start(before));
        let later = self.segments[changed.end..].iter().take_while(|segment| !segment.state.starts_document());
        let end = changed.end + later.count();
        join::join(&mut self.segments[first..end]);
    }

    /// The indices of the segments that make up the same document as this one.
    pub fn document_around(&self, segment: usize) -> Span {
        let first = self.document_start(segment);
        let later = self.segments[segment + 1..].iter().take_while(|later| later.place.index_in_document > 0);
        first..segment + 1 + later.count()
    }

    /// The index of the first segment of the document that holds this one.
    pub(crate) fn document_start(&self, segment: usize) -> usize {
        segment - self.segments[segment].place.index_in_document
    }

    pub(crate) fn whole_text(&self) -> &str {
        self.whole_text.get_or_init(|| String::from(&self.rope))
    }

    /// Why the text cannot be checked, and the offset of the cause.
    pub fn refusal(&self) -> Option<(Refusal, usize)> {
        if self.rope.len_bytes() > MAX_SIZE {
            return Some((Refusal::TooLarge, 0));
        }
        let mut segments = self.noteworthy.iter().map(|index| &self.segments[*index]);
        segments.find_map(|segment| segment.notes.refusal.map(|(why, at)| (why, segment.start + at)))
    }

    pub fn segments(&self) -> impl ExactSizeIterator<Item = SegmentView<'_>> + DoubleEndedIterator + Clone {
        (0..self.segments.len()).map(|index| self.segment(index))
    }

    /// The faults because of which the tree may lack or misplace something.
    pub fn harmful_faults(&self) -> impl Iterator<Item = Fault> {
        self.segments().flat_map(SegmentView::faults).filter(|fault| fault.problem.harms_tree())
    }

    /// The segments that are templated or refused, or hold a directive or a watchword. In most files they are few,
    /// which spares each keystroke several passes over all segments.
    pub fn noteworthy(&self) -> impl Iterator<Item = SegmentView<'_>> {
        self.noteworthy.iter().map(|index| self.segment(*index))
    }

    #[inline]
    pub fn segment(&self, index: usize) -> SegmentView<'_> {
        SegmentView { source: self, index }
    }

    /// The index of the segment that holds an offset. `None` only in an empty text.
    pub fn segment_at(&self, offset: usize) -> Option<usize> {
        self.segments.partition_point(|segment| segment.start <= offset).checked_sub(1)
    }

    /// The root of each document that is not empty.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.segments().filter_map(SegmentView::root)
    }

    /// The scalar or alias at an offset, counting its tag and its end.
    pub fn leaf_at(&self, offset: usize) -> Option<Node<'_>> {
        let mut leaves = self.segment(self.segment_at(offset)?).leaves();
        leaves.rfind(|leaf| {
            !leaf.span_with_tag().is_empty() && (leaf.span_with_tag().start..=leaf.span().end).contains(&offset)
        })
    }

    /// The last scalar or alias of the same document that starts at or before an offset. Empty ones count.
    pub fn leaf_before(&self, offset: usize) -> Option<Node<'_>> {
        let last = self.segment_at(offset)?;
        let segments = (self.document_start(last)..=last).rev();
        segments.flat_map(|index| self.segment(index).leaves().rev()).find(|leaf| leaf.span().start <= offset)
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id.segment as usize, id.index as usize)
    }

    /// The nodes that have this anchor, in order.
    pub(crate) fn anchored(&self, name: &str) -> &[NodeId] {
        let anchors = self.anchors.get_or_init(|| {
            let mut anchors: FxHashMap<String, Vec<NodeId>> = FxHashMap::default();
            for (at, segment) in self.segments.iter().enumerate() {
                for properties in &segment.nodes.properties {
                    let node = Node::new(self, at, properties.node);
                    if let Some(name) = node.anchor() {
                        anchors.entry(name.to_owned()).or_default().push(node.id());
                    }
                }
            }
            anchors
        });
        anchors.get(name).map_or(&[], Vec::as_slice)
    }
}
