//! Finds the end of a flow collection.

use super::Scanner;
use super::value::Enclosed;
use crate::placeholder::Role;
use crate::{Lapse, MAX_DEPTH, Problem, Snag};

impl Scanner<'_> {
    pub(super) fn flow_key_end(&self, start: usize) -> Option<usize> {
        let end = self.flow(start, false).ok()??.end;
        (end <= self.text.line_end(start)).then_some(end)
    }

    /// The collection that opens at `start`, if it closes. `Err` is the place where it nests too deeply.
    pub(super) fn flow(&self, start: usize, multiline: bool) -> Result<Option<Enclosed>, usize> {
        let text = &self.text;
        let mut found = Enclosed::default();
        let (mut at, mut depth) = (start, 0);
        // Inside a plain scalar, quotes and tags are ordinary text.
        let mut in_plain = false;
        let mut last = b'[';
        loop {
            let byte = text.byte(at);
            let mut next = at + 1;
            if let Some(placeholder) = text.placeholder(at, true) {
                next = at + placeholder.length;
                let prints = placeholder.role == Role::Output;
                let alone =
                    !in_plain && text.at_line_end(text.skip_blanks(next)) && last == b',' && self.starts_line(at);
                found.masks.push((at..next, if prints && !alone { "x" } else { "" }));
                if prints && !alone {
                    (in_plain, last) = (true, b'x');
                }
                at = next;
                continue;
            }
            match byte {
                b' ' | b'\t' => {}
                b'#' if text.ends_content(at) || !in_plain => {
                    next = text.line_end(at);
                    found.comments.push(at..next);
                    if !text.ends_content(at) {
                        found.remarks.push((at..next, Problem::Lapse(Lapse::GluedComment)));
                    }
                }
                b'\n' | b'\r' => {
                    next = text.next_line(at.min(text.len()));
                    text.line_end(next);
                    if !multiline || next == text.len() || text.is_document_marker(next) {
                        return Ok(None);
                    }
                    let first = text.skip_blanks(next);
                    if !text.ends_content(first) && !self.state.is_inside(text.indent(next)) {
                        let separated =
                            matches!(last, b',' | b'[' | b'{') || matches!(text.byte(first), b',' | b']' | b'}');
                        if !(separated || text.placeholder(first, true).is_some()) || self.is_marker(first) {
                            return Ok(None);
                        }
                        found.loose_lines.push(next);
                    }
                }
                b'[' | b'{' => {
                    (depth, in_plain) = (depth + 1, false);
                    if depth + self.state.levels.len() > MAX_DEPTH {
                        return Err(at);
                    }
                }
                b']' | b'}' if depth == 1 => return Ok(Some(Enclosed { end: next, ..found })),
                b']' | b'}' => (depth, in_plain) = (depth - 1, false),
                b',' => in_plain = false,
                b'-' if !in_plain && matches!(text.byte(next), b',' | b']' | b'}') => {
                    found.remarks.push((at..next, Problem::Lapse(Lapse::LoneDash)));
                }
                b'?' if in_plain => found.remarks.push((at..next, Problem::Snag(Snag::QuestionMarkInFlow))),
                b':' if !in_plain && b"[{,:".contains(&last) && !text.is_blank(next) => {
                    found.remarks.push((at..next, Problem::Snag(Snag::ColonOpensFlowScalar)));
                    in_plain = true;
                }
                b':' | b'?' if !in_plain && (byte == b':' || text.is_blank(next)) => {}
                b':' if text.is_blank(next) => in_plain = false,
                b'"' | b'\'' if !in_plain => match self.quoted(at, &mut found) {
                    Some(end) => next = end,
                    None => return Ok(None),
                },
                b'&' | b'!' | b'*' if !in_plain => {
                    let verbatim = text.byte(next) == b'<';
                    while !text.is_blank(next) && (verbatim || !b",[]{}".contains(&text.byte(next))) {
                        next += 1;
                    }
                }
                _ => in_plain = true,
            }
            if !text.is_blank(at) && found.comments.last().is_none_or(|comment| comment.start != at) {
                last = byte;
            }
            at = next;
        }
    }

    fn starts_line(&self, at: usize) -> bool {
        let before = self.text.slice(0..at).trim_end_matches([' ', '\t']);
        before.ends_with(['\n', '\r'])
    }
}
