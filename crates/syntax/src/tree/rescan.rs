//! Scans again as little as an edit demands.

use ropey::Rope;

use super::segment::Segment;
use crate::Span;
use crate::scan::{self, BracketCount, Piece, State};

/// How many bytes are copied for the scan beyond those that it is expected to read: at first, and after that has
/// proved too few. The third time it gets the rest of the text.
const MARGINS: [usize; 2] = [2 << 10, 16 << 10];

/// An edit, in the offsets of the text before it.
pub(crate) struct Edit {
    pub span: Span,
    /// The length of the text that replaces the span.
    pub inserted: usize,
}

impl Edit {
    /// The new offset of an old one. An offset inside the span goes to the end of the new text.
    fn moved(&self, offset: usize) -> usize {
        if offset < self.span.start { offset } else { offset.max(self.span.end) - self.span.len() + self.inserted }
    }
}

/// A piece of the edited text.
pub(crate) struct Scanned {
    pub text: Box<str>,
    /// The scan's state at its start.
    pub state: State,
    pub piece: Piece,
    /// The index of an old segment that the edit has not touched, and that starts at the same place.
    pub old: Option<usize>,
}

/// Scans the edited text. Returns the indices of the segments that are outdated, and the pieces that replace them.
pub(crate) fn rescan(rope: &Rope, segments: &mut [Segment], edit: &Edit) -> (Span, Vec<Scanned>) {
    let mut reader = Reader::new(rope);
    let first = first_outdated(&mut reader, segments, edit);
    let mut state = segments.get(first).map_or_else(State::default, |segment| segment.state.clone());
    reader.go_to(segments.get(first).map_or(0, |segment| segment.start));

    let mut scanned = Vec::new();
    // The old segment at the reader's place, or the first one after it.
    let mut old = first;
    while reader.at < rope.len_bytes() {
        let at = reader.at;
        let new_start = |segment: &Segment| {
            if segment.start < edit.span.end { segment.start.min(edit.span.start) } else { edit.moved(segment.start) }
        };
        old += segments[old..].iter().take_while(|segment| new_start(segment) < at).count();
        old += segments[old..].iter().take_while(|segment| new_start(segment) == at).count().saturating_sub(1);
        let same_start = segments.get(old).filter(|segment| new_start(segment) == at);
        let is_after_edit = same_start.is_some_and(|segment| segment.start >= edit.span.end);
        if is_after_edit && segments[old].state == state {
            return (first..old, scanned);
        }
        let is_untouched = is_after_edit || same_start.is_some_and(|segment| segment.end() <= edit.span.start);
        let expected_end = segments.get(old).map_or(at, |segment| edit.moved(segment.start + segment.reach));
        let state_before = state.clone();
        let (text, piece) = reader.next_piece(&mut state, expected_end);
        scanned.push(Scanned { text: text.into(), state: state_before, piece, old: is_untouched.then_some(old) });
    }
    (first..segments.len(), scanned)
}

/// The index of the segment that holds the edit, or of an earlier one that looked ahead to it and now comes out
/// differently.
fn first_outdated(reader: &mut Reader<'_>, segments: &mut [Segment], edit: &Edit) -> usize {
    let edited = segments.partition_point(|segment| segment.start <= edit.span.start).saturating_sub(1);
    for index in 0..edited {
        let segment = &segments[index];
        if segment.start + segment.reach < edit.span.start {
            continue;
        }
        let count_before = reader.go_to(segment.start);
        let mut state = segment.state.clone();
        let (text, piece) = reader.next_piece(&mut state, edit.moved(segment.start + segment.reach));
        if !segment.matches_scan(text, &piece) || state != segments[index + 1].state {
            (reader.at, reader.bracket_count) = (segment.start, count_before);
            return index;
        }
        segments[index].reach = piece.reach;
    }
    edited
}

/// Runs the scan, which needs its text in one slice, over a rope.
pub(crate) struct Reader<'a> {
    rope: &'a Rope,
    /// A copy of the text from `window_start` on.
    window: String,
    window_start: usize,
    /// Where the next piece starts.
    at: usize,
    bracket_count: Option<BracketCount>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(rope: &'a Rope) -> Self {
        Self { rope, window: String::new(), window_start: 0, at: 0, bracket_count: None }
    }

    /// Moves ahead to the start of a piece. Returns the count of brackets that holds there.
    pub(crate) fn go_to(&mut self, offset: usize) -> Option<BracketCount> {
        self.bracket_count = self.bracket_count.and_then(|count| count.advanced(offset - self.at));
        self.at = offset;
        self.bracket_count
    }

    /// Scans one piece. `expected_end` is a guess at how far the scan will read.
    pub(crate) fn next_piece(&mut self, state: &mut State, expected_end: usize) -> (&str, Piece) {
        let length = self.rope.len_bytes();
        let mut margins = MARGINS.into_iter();
        if self.window_end() <= self.at || self.window_end() < expected_end.min(length) {
            self.copy_to(expected_end.max(self.at) + margins.next().unwrap_or(length));
        }
        loop {
            let start = self.at - self.window_start;
            let (mut state_after, mut bracket_count) = (state.clone(), self.bracket_count);
            let piece = scan::next_piece(&self.window[start..], &mut state_after, &mut bracket_count);
            if self.at + piece.reach < self.window_end() || self.window_end() == length {
                (*state, self.bracket_count) = (state_after, bracket_count);
                self.at += piece.length;
                return (&self.window[start..start + piece.length], piece);
            }
            self.copy_to(self.window_end() + margins.next().unwrap_or(length));
        }
    }

    fn window_end(&self) -> usize {
        self.window_start + self.window.len()
    }

    /// Makes the window run from the next piece to about `end`.
    fn copy_to(&mut self, end: usize) {
        let end = self.rope.char_to_byte(self.rope.byte_to_char(end.min(self.rope.len_bytes())));
        self.window = String::from(self.rope.byte_slice(self.at..end));
        self.window_start = self.at;
    }
}
