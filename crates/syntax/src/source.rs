//! A text with its tree, kept up to date through edits.

use std::sync::OnceLock;

use ropey::Rope;
use rustc_hash::FxHashMap;

use crate::parser::Parsed;
use crate::scan::{self, State};
use crate::segment::Segment;
use crate::{MAX_SIZE, Node, NodeId, Refusal, SegmentView, Span, difference, join};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Keys whose value decides what the entries beside them mean, as `kind` does; see [`SegmentView::surroundings`].
    pub steering_keys: &'static [&'static str],
    /// A word that is looked for once in each segment; see [`SegmentView::has_watchword`].
    pub watchword: &'static str,
    /// Skip the parse of segments that the line scan proves well-formed.
    pub sketch: bool,
}

pub struct Source {
    rope: Rope,
    options: Options,
    pub(crate) segments: Vec<Segment>,
    /// The indices behind [`Source::noteworthy`].
    noteworthy: Vec<usize>,
    /// The tree of the segment that was parsed last, which the next keystroke most likely touches.
    kept: Option<Parsed>,
    anchors: OnceLock<FxHashMap<String, Vec<NodeId>>>,
}

impl Source {
    pub fn new(text: &str, options: Options) -> Self {
        let (segments, noteworthy, kept, anchors) = Default::default();
        let mut source = Self { rope: Rope::from_str(text), options, segments, noteworthy, kept, anchors };
        let (mut rest, mut state) = (if text.len() > MAX_SIZE { "" } else { text }, State::default());
        while !rest.is_empty() {
            let before = state.clone();
            let piece = scan::next_piece(rest, &mut state);
            let (text, later) = rest.split_at(piece.length);
            source.segments.push(Segment::new(text, before, piece, options, &mut None));
            rest = later;
        }
        source.place_from(0);
        join::join(&mut source.segments);
        source
    }

    pub fn rope(&self) -> &Rope {
        &self.rope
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
        let first = self.segments.iter().position(|segment| segment.start + segment.reach >= span.start).unwrap_or(0);
        let (fresh, resumes_at) = self.rescan(first, &span, replacement.len());
        // The scan starts at the first segment that so much as looked at the edit. Most such come out unchanged.
        let mut reused = 0;
        let mut parsed = Vec::new();
        for (text, state, piece) in fresh {
            match self.segments[..resumes_at].get_mut(first + reused) {
                Some(old) if parsed.is_empty() && old.came_from(&text, &piece) => {
                    old.reach = piece.reach;
                    reused += 1;
                }
                _ => parsed.push(Segment::new(&text, state, piece, self.options, &mut self.kept)),
            }
        }
        let changed = first + reused..first + reused + parsed.len();
        let joined = join::take_places(&mut parsed, &self.segments[changed.start..resumes_at]);
        self.segments.splice(changed.start..resumes_at, parsed);
        self.place_from(changed.start);
        if !joined {
            self.rejoin(changed);
        }
    }

    /// Scans from segment `first` until the cuts fall in step with the old ones. Returns the new pieces, and the
    /// index of the first old segment that still stands.
    fn rescan(&self, first: usize, edited: &Span, inserted: usize) -> (Vec<(String, State, scan::Piece)>, usize) {
        let old = &self.segments;
        let length = self.rope.len_bytes();
        let moved = |segment: &Segment| segment.start + inserted - edited.len();
        let mut standing = old.partition_point(|segment| segment.start < edited.end).max(first + 1).min(old.len());
        let (mut at, mut state) =
            old.get(first).map_or((0, State::default()), |first| (first.start, first.state.clone()));
        let (mut window, mut window_start, mut ahead) = (String::new(), at, 1);
        let mut fresh = Vec::new();
        while at < length {
            let rest = &window[at - window_start..];
            let mut after = state.clone();
            let piece = scan::next_piece(rest, &mut after);
            if piece.reach >= rest.len() && window_start + window.len() < length {
                ahead *= 2;
                let end = old.get(standing + ahead).map_or(length, moved);
                (window, window_start) = (self.rope.byte_slice(at..end).to_string(), at);
                continue;
            }
            at += piece.length;
            fresh.push((rest[..piece.length].to_owned(), std::mem::replace(&mut state, after), piece));
            standing += old[standing..].iter().take_while(|segment| moved(segment) < at).count();
            if old.get(standing).is_some_and(|segment| moved(segment) == at && segment.state == state) {
                return (fresh, standing);
            }
        }
        (fresh, old.len())
    }

    /// Parses those of these segments that were only sketched.
    pub fn confirm(&mut self, indices: impl IntoIterator<Item = usize>) {
        let options = Options { sketch: false, ..self.options };
        for index in indices {
            let old = &self.segments[index];
            if old.sketched {
                let window = self.rope.byte_slice(old.start..self.rope.len_bytes());
                let window = window.slice(..window.byte_to_char(old.reach.min(window.len_bytes()))).to_string();
                let piece = scan::next_piece(&window, &mut old.state.clone());
                self.segments[index] = Segment::new(&old.text, old.state.clone(), piece, options, &mut None);
            }
        }
        self.place_from(0);
        join::join(&mut self.segments);
    }

    /// Gives this segment and all later ones their offset, and renews what refers to them by index.
    fn place_from(&mut self, first: usize) {
        let mut start = self.segments[..first].last().map_or(0, Segment::end);
        self.noteworthy.retain(|index| *index < first);
        for (index, segment) in self.segments.iter_mut().enumerate().skip(first) {
            segment.start = start;
            start = segment.end();
            self.noteworthy.extend(segment.is_noteworthy.then_some(index));
        }
        self.anchors.take();
    }

    /// Joins the documents that these new segments touch.
    fn rejoin(&mut self, changed: Span) {
        let first = changed.start.checked_sub(1).map_or(0, |before| before - self.segments[before].ordinal);
        let later = self.segments[changed.end..].iter().take_while(|segment| !segment.state.starts_document());
        let end = changed.end + later.count();
        join::join(&mut self.segments[first..end]);
    }

    /// The indices of the segments that make up the same document as this one.
    pub fn document_around(&self, segment: usize) -> Span {
        let first = segment - self.segments[segment].ordinal;
        first..segment + 1 + self.segments[segment + 1..].iter().take_while(|later| later.ordinal > 0).count()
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

    /// The segments that are templated or refused, or hold a directive or the watchword. In most files they are few,
    /// which spares each keystroke several passes over all segments.
    pub fn noteworthy(&self) -> impl Iterator<Item = SegmentView<'_>> {
        self.noteworthy.iter().map(|index| self.segment(*index))
    }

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
        let segments = (last - self.segments[last].ordinal..=last).rev();
        segments.flat_map(|index| self.segment(index).leaves().rev()).find(|leaf| leaf.span().start <= offset)
    }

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
