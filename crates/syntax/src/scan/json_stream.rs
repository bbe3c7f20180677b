//! JSON objects in a row, with no `---` between them. That is no YAML, but kubectl reads each as a document, provided
//! that the file begins with the first.

use super::{Awaiting, Scanner, State};

/// Each object on a line reads the line to its end, so on a longer line no further object is looked for.
const MAX_SHARED_LINE_LENGTH: usize = 64 << 10;

/// Whether a document is one of a row of JSON objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum JsonStream {
    #[default]
    No,
    /// The document is in braces and has nothing before it, so a JSON object may follow.
    MayGoOn,
    /// The next document is such a follower.
    GoesOn,
}

impl Scanner<'_> {
    /// Notes whether the flow collection at `start` is an object of a stream.
    pub(super) fn note_json_object(&mut self, start: usize) {
        if !self.piece.statements.is_empty() || self.state.in_document || self.text.byte(start) != b'{' {
            return;
        }
        let follows_another = self.state.json_stream == JsonStream::GoesOn;
        if follows_another || self.text.slice(0..start).trim_start_matches('\u{feff}').trim_ascii().is_empty() {
            self.piece.notes.continues_json_stream = follows_another;
            self.state.json_stream = JsonStream::MayGoOn;
        }
    }

    fn opens_json_object(&self, at: usize) -> bool {
        if self.text.byte(at) != b'{' {
            return false;
        }
        let first_key = self.text.len() - self.text.rest(at + 1).trim_ascii_start().len();
        self.text.saw(first_key + 2);
        matches!(self.text.byte(first_key), b'"' | b'}')
    }

    /// Where the next document begins, if the object that ends at `end` is followed by another.
    pub(super) fn next_json_object(&self, end: usize) -> Option<usize> {
        let state = &self.state;
        if state.json_stream != JsonStream::MayGoOn || !state.levels.is_empty() || !state.brackets.is_empty() {
            return None;
        }
        let (after, line_end) = (self.text.skip_blanks(end), self.text.line_end(end));
        if self.text.ends_content(after) {
            let first = self.text.skip_blanks(self.text.next_content(line_end)?);
            self.opens_json_object(first).then(|| self.text.next_line(line_end))
        } else {
            (line_end - after <= MAX_SHARED_LINE_LENGTH && self.opens_json_object(after)).then_some(after)
        }
    }

    /// Ends the document after the last statement, if another object follows. Returns where the scan goes on.
    pub(super) fn end_json_object(&mut self) -> Option<usize> {
        let value = &self.piece.statements.last()?.value;
        let is_closed = self.state.awaiting == Awaiting::Entry && self.text.slice(value.clone()).ends_with('}');
        let next = is_closed.then(|| self.next_json_object(value.end)).flatten()?;
        let statement = self.piece.statements.last_mut()?;
        statement.span.end = statement.span.end.min(next);
        *self.state = State { json_stream: JsonStream::GoesOn, ..State::default() };
        Some(next)
    }
}
