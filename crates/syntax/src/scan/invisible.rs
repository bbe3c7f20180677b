//! Characters that cannot be seen, but that stop a parser.

use super::Scanner;
use crate::{FaultKind, Refusal, Unportable};

/// Real parsers refuse these anywhere, also in the comments and block scalars that ours is not shown.
fn is_refused(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// YAML 1.1 ends a line at these, and YAML 1.2 does not.
pub fn is_unicode_break(c: char) -> bool {
    matches!(c, '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The offsets of the bytes that may begin one of those characters.
fn suspect_offsets(bytes: &[u8]) -> Vec<usize> {
    const CHUNK: usize = 256;
    // Without branches, the compiler tests many bytes at once.
    let is_suspect = |byte: u8| {
        let is_control = ((byte < b' ') & (byte != b'\n') & (byte != b'\r') & (byte != b'\t')) | (byte == 0x7f);
        is_control | (byte == 0xc2) | (byte == 0xe2) | (byte == 0xef)
    };
    let mut offsets = Vec::new();
    for (index, chunk) in bytes.chunks(CHUNK).enumerate() {
        if chunk.iter().fold(false, |found, byte| found | is_suspect(*byte)) {
            offsets.extend((0..chunk.len()).filter(|at| is_suspect(chunk[*at])).map(|at| index * CHUNK + at));
        }
    }
    offsets
}

impl Scanner<'_> {
    /// Notes the first on each line of the piece, which ends at `end`.
    pub(super) fn note_invisible(&mut self, end: usize) {
        let text = self.text.slice(0..end);
        let suspects = suspect_offsets(text.as_bytes());
        if let Some(&nul) = suspects.iter().find(|at| text.as_bytes()[**at] == 0) {
            self.piece.notes.refusal = Some((Refusal::Nul, nul));
        }
        let mut reported_to = 0;
        let characters = suspects.into_iter().filter_map(|at| Some((at, text[at..].chars().next()?)));
        for (at, found) in characters.filter(|(_, found)| is_refused(*found) || is_unicode_break(*found)) {
            let (span, is_control) = (at..at + found.len_utf8(), is_refused(found));
            let splits_text = || text[span.end..].starts_with(|c: char| !c.is_whitespace()) && !self.is_enclosed(at);
            if at >= reported_to && (is_control || splits_text()) {
                self.note_fault(
                    span,
                    if is_control {
                        FaultKind::ControlCharacter
                    } else {
                        FaultKind::Unportable(Unportable::UnicodeBreak)
                    },
                );
                reported_to = self.text.line_end(at);
            }
        }
    }

    /// Whether an offset lies between quotes or brackets, where a line may break anywhere.
    fn is_enclosed(&self, at: usize) -> bool {
        self.piece.statements.iter().any(|statement| {
            let opens_enclosed = b"\"'[{".contains(&self.text.byte(statement.value.start));
            statement.value.contains(&at) && (opens_enclosed || statement.flow.is_some())
        })
    }
}
